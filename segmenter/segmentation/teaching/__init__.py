"""Learning from what the user knows, on top of a draft that was made without it."""
