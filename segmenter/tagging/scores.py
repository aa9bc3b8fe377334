"""Scores of tags, against gold and against exact inference."""

import numpy as np

from segmenter.arrays import Array
from segmenter.mcmc.chain import Record
from segmenter.tagging.model import UNTAGGED, Inference, Trellis


def accuracy(labels: Array, gold: Array) -> float:
    return int(np.count_nonzero(labels == gold)) / max(int(np.count_nonzero(gold != UNTAGGED)), 1)


def against_exact(
    exact: Inference, trellis: Trellis, labels: Array, sampled: Array, gold: Array | None
) -> Record:
    """How far `labels` are from Viterbi's, and the `sampled` marginals from the true ones."""
    best, marginals = exact.viterbi(trellis), exact.marginals(trellis)
    log_joint, best_log_joint = (
        float(exact.log_probabilities(trellis, y).sum()) for y in (labels, best)
    )
    scores = {
        "log_joint": log_joint,
        "viterbi_log_joint": best_log_joint,
        "log_joint_gap": best_log_joint - log_joint,
        # The mean total variation distance of a token's marginal.
        "marginal_error": float(np.abs(sampled - marginals).sum(axis=1).mean() / 2),
    }
    if gold is not None:
        scores["accuracy"] = accuracy(labels, gold)
        scores["viterbi_accuracy"] = accuracy(best, gold)
        scores["posterior_accuracy"] = accuracy(marginals.argmax(axis=1), gold)
        if gold.min() >= 0 and (joint := exact.log_probabilities(trellis, gold).sum()) > -np.inf:
            scores["gold_log_joint"] = float(joint)
    return scores


def on_unknown_words(right: Array, unknown: Array) -> Record:
    """Both have a flag for each word that is scored."""
    if not unknown.any():
        return {}
    return {"unknown_tokens": int(unknown.sum()), "unknown_accuracy": float(right[unknown].mean())}
