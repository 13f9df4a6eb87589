"""`check`. Hooks run it, so it imports the store, the settings and the models only where it needs them."""
