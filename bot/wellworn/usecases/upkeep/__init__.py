"""The care of merged entries."""
