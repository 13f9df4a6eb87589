"""What people are told of the patterns: the words that every surface shares, and the HTML report."""
