"""Figures about patterns and their use. Pure."""
