"""The simple learners that papers on child speech compare with, a module an algorithm."""
