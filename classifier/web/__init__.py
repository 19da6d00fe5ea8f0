"""What the lab and the API share: a server for this machine only, and its guards and limits."""
