"""G0: the probability of a word that has not been seen yet."""
