"""Searches history for conventions: changes to a path, and the other files that such changes nearly always have."""
