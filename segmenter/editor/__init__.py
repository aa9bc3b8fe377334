"""The page for correcting a run: a thin layer over `Segmenter`, which knows no config."""
