"""What a pattern must pass before it is proposed. Pure."""
