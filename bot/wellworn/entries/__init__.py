"""A pattern as text in a skill: writing it, reading it back, and knowing it again. Pure."""
