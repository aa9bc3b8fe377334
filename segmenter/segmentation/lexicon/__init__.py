"""Counting words and substrings, each held as a span of the text."""
