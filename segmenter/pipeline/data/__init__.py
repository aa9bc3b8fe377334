"""The named corpora, and the files that a config points to."""
