"""Lessons: what sessions of any task keep running into, keep doing, and keep being told."""
