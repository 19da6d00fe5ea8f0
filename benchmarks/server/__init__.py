"""`classifier serve` under load, beside SpamAssassin's spamd and rspamd."""
