"""Text as arrays of units, and the readers of each file format."""
