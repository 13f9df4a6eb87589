"""The graph of files, commands, errors and patterns that the cases give."""
