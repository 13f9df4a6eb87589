"""Patterns that travel between repositories and agents. Their evidence stays at home."""
