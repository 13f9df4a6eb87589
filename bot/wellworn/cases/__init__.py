"""What is known of a piece of work: its commit, diff, commands, reward and independence. Pure."""
