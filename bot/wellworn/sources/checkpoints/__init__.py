"""The sessions that the Entire tool keeps in git."""
