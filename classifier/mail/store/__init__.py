"""The store of learned mail: its database, its model, its training and its cut-offs."""
