"""Putting cases in the store, which `ingest` and `detect` both do."""
