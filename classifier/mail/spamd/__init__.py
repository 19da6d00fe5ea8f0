"""SpamAssassin's protocol, and the server that speaks it."""
