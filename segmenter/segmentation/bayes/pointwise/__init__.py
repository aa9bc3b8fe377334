"""Resampling one boundary at a time."""
