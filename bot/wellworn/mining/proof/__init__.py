"""Which claims enough independent cases reproduce, by themselves, and are still true."""
