"""A model as JSON over HTTP. docs/api.md describes the requests."""
