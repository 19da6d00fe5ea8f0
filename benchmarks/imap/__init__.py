"""The `imap` commands beside isbg and mbsync, against Dovecot on loopback."""
