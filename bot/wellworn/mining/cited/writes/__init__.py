"""What a task writes: by its shell commands, by the scripts that they run, and by the configuration of its tools."""
