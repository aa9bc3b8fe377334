"""Resampling all the occurrences of a string at once, exactly."""
