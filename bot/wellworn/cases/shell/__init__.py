"""Reading shell commands and their output. Nothing is run."""
