"""Toolbox files: their fields and records, reading sentences from those, and filling them in."""
