"""Fitting one network, with scikit-learn."""

import warnings
from importlib.util import find_spec

import numpy as np

from segmenter.arrays import Array
from segmenter.errors import InputError
from segmenter.segmentation.cues.families.assembly import STEP
from segmenter.segmentation.cues.network import Network

_HIDDEN = (96, 48)
_PASSES, _BATCH, _RATE, _DECAY = 3, 512, 2e-3, 1e-2
_CHUNK = 150_000


def check_installed() -> None:
    if not find_spec("sklearn"):
        raise InputError("learning weights needs scikit-learn: pip install '.[train]'")


def fit_network(cues: Array, truth: Array, rows: Array, rng: np.random.Generator) -> Network:
    """To some `rows` of cues in bytes: by Adam, at a rate that falls to nothing."""
    from sklearn.neural_network import MLPClassifier

    # scikit-learn takes a single pass for a failure to converge.
    warnings.filterwarnings("ignore", ".*Maximum iterations", module="sklearn")
    count = len(rows) // _CHUNK + 1
    sample = cues[rows[::count]] * np.float32(STEP)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + np.float32(0.2)
    chunks = [part for _ in range(_PASSES) for part in np.array_split(rng.permutation(rows), count)]
    model = MLPClassifier(
        _HIDDEN,
        alpha=_DECAY,
        batch_size=min(_BATCH, len(rows)),
        max_iter=1,
        shuffle=False,
        warm_start=True,
        n_iter_no_change=len(chunks),
        random_state=int(rng.integers(2**31)),
    )
    for done, chunk in enumerate(chunks):
        model.set_params(learning_rate_init=_RATE * (1 - done / len(chunks)))
        model.fit((cues[chunk] * np.float32(STEP) - mean) / spread, truth[chunk])
    # In the precision of the file, so that later rounds learn from what users will get.
    return Network.from_arrays(Network(mean, spread, model.coefs_, model.intercepts_).arrays())
