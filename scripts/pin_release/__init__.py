"""Runs a release on inputs of our own, and keeps what it wrote for tests/released."""
