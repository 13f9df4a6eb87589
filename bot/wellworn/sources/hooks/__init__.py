"""Agents' hooks: what a client sends them, where it is told of them, and what they remember."""
