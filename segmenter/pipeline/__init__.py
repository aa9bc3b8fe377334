"""The command line: the only package that knows Hydra, OmegaConf or MLflow."""

import gc


def collect_seldom() -> None:
    """Imports and corpora make many objects and little garbage, so searching them is a waste."""
    gc.set_threshold(200_000, 20, 100)
