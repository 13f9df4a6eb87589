"""Agents' hooks. One runs after every command, so each module imports what is slow only where it needs it."""
