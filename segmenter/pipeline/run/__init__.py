"""One run: its job, its folder, and how it stops."""
