"""Finds work that keeps succeeding, and proposes it as a skill."""

__version__ = "0.3.1"
