"""The Bayesian word models, and the chains that sample them."""
