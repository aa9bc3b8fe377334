"""How metrics are named and written for people."""

from collections.abc import Sequence

from segmenter.mcmc.chain import Record

_NAMES = {
    "bpa": "BPA",
    "nbc": "NBC",
    "r_hat": "R-hat",
    "ess": "effective sample size",
    "type_token_ratio": "type/token ratio",
    "adjusted_rand_index": "adjusted Rand index",
    "corpus_nutts": "utterances",
    "corpus_nutts_single_word": "one-word utterances",
    "corpus_mattr": "moving type/token ratio",
}
_PERCENTAGES = ("bpa", "accuracy", "precision", "recall", "fscore", "acceptance_rate", "share")
_LIVE = ("bpa", "token_fscore", "test_token_fscore", "accuracy", "word_accuracy", "nbc", "types")
SUMMARY = (
    "bpa",
    "token_fscore",
    "type_fscore",
    "boundary_noedge_fscore",
    "adjusted_rand_index",
    "morpheme_token_fscore",
    "test_token_fscore",
    "test_type_fscore",
    "sentences",
    "taught_sentences",
    "corrections",
    "matched_corrections",
    "estimated_token_fscore",
    "morpheme_estimated_token_fscore",
    "accuracy",
    "unknown_accuracy",
    *(
        f"{name}_accuracy"
        for name in ("word", "morpheme", "segmentation", "top3", "sure", "expected_word")
    ),
    "sure_share",
    "glossed_sentences",
    "guessed_words",
    "viterbi_accuracy",
    "types",
    "tokens",
    "log_joint",
    "gamma",
    "s",
    "beta",
    "r_hat",
    "ess",
    "log_joint_gap",
    "marginal_error",
    "ratio_gap",
    "sampling_seconds",
    *(f"corpus_{key}" for key in ("nutts", "nutts_single_word", "mattr", "entropy")),
    *(
        f"{level}_{key}"
        for level in ("words", "syllables", "phones")
        for key in ("tokens", "types", "hapaxes")
    ),
)


def label(key: str) -> str:
    if key.startswith("test_"):
        return "test " + label(key.removeprefix("test_"))
    words = (
        key.replace("_noedge", "")
        .replace("fscore", "F")
        .replace("mbr", "MBR")
        .replace("viterbi", "Viterbi")
    )
    return _NAMES.get(key, words.replace("_", " "))


def is_percentage(key: str) -> bool:
    return key.endswith(_PERCENTAGES)


def shown(key: str, value: float, spread: float | None = None) -> str:
    scale, unit = (100, "%") if is_percentage(key) else (1, "")
    whole = abs(value) >= 1000 or key.endswith(
        ("nbc", "types", "tokens", "corrections", "errors", "sentences", "words", "ess")
    )
    style = ".1f" if unit else ",.0f" if whole else ".3g"
    plus_minus = "" if spread is None else f" ± {scale * spread:{style}}"
    return f"{scale * value:{style}}{plus_minus}{unit}"


def brief(record: Record, keys: Sequence[str] = _LIVE) -> str:
    return "  ".join(f"{label(key)} {shown(key, record[key])}" for key in keys if key in record)
