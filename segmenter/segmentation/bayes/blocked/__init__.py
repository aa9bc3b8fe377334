"""Resampling a sentence at a time."""
