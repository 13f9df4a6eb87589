"""Which proved patterns are worth telling, each once."""
