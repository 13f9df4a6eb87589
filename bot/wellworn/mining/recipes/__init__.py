"""What history's rules add to recipes: new ones, steps that a cluster misses, a check, and who is told unasked."""
