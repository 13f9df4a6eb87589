"""What the default branch says of each pattern. After a merge it is the truth, and the store follows it."""
