"""A linguist's work: its store, its history, and how it meets their files."""
