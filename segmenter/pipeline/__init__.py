"""The command line: the only package that knows Hydra, OmegaConf or MLflow."""
