"""What tells the jobs of a sweep apart, though they may come from several commands."""

import json
import re
from collections import Counter

from segmenter.pipeline.config import GROUPS, Config, Plain, is_bookkeeping, key_of
from segmenter.pipeline.run.run_file import RunFile

# Runs that differ only in these are repeats of one setting.
REPEATS = ("seed", "data.shuffle")
_LETTERS_SHOWN = 22  # of a name, by MLflow beside its charts


def _decides_nothing(key: str) -> bool:
    """The objective ranks the jobs, and changes none of their results."""
    return is_bookkeeping(key) or key == "objective"


def _deciding_values(config: Config) -> Plain:
    return {key: value for key, value in config.flat().items() if not _decides_nothing(key)}


def identity(config: Config) -> str:
    """Equal for two jobs of which one would repeat the other. 1000 and 1e3 are one value."""
    values = {key: _text(value) for key, value in _deciding_values(config).items()}
    return json.dumps(values, sort_keys=True)


def _text(value: object) -> str:
    """As it would be typed."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, list):
        return "[" + ",".join(map(_text, value)) + "]"
    return str(value)


def _typed(run: RunFile) -> dict[str, str]:
    pairs = ((key_of(text), text.partition("=")[2]) for text in run.overrides)
    return {key: value.strip("'\"") for key, value in pairs if not _decides_nothing(key)}


def _actual(run: RunFile, typed: dict[str, str]) -> dict[str, str]:
    """The value of each key and group, whether or not it was typed."""
    values = {key: _text(value) for key, value in _deciding_values(run.config).items()}
    for group in GROUPS:
        values[group] = run.choices.get(group) or ("default" if group == "experiment" else "")
    # A group of the user's own, or the choices of a run that is revised.
    return typed | values


def varying(runs: list[RunFile]) -> list[dict[str, str]]:
    """For each run, its values of the keys that differ among them.

    Those are the keys that any command named, and any other that alone tells two runs apart, as
    after an edit to a YAML file. A value is spelled as it was first typed.
    """
    typed = [_typed(run) for run in runs]
    actual = [_actual(run, own) for run, own in zip(runs, typed, strict=True)]
    # What was typed alike for all is no difference, even if some ignore it, as a named corpus
    # does `data.path`.
    for key in {key for own in typed for key in own}:
        if len({own.get(key) for own in typed}) == 1:
            for values in actual:
                values[key] = typed[0][key]

    def differs(key: str, among: list[dict[str, str]]) -> bool:
        return len({values.get(key, "") for values in among}) > 1

    named = dict.fromkeys(key for own in typed for key in own)
    keys = [key for key in named if differs(key, actual)]
    alike: dict[tuple[str, ...], list[dict[str, str]]] = {}
    for values in actual:
        setting = tuple(values.get(key, "") for key in keys if key not in REPEATS)
        alike.setdefault(setting, []).append(values)
    for among in alike.values():
        keys += [key for key in among[0] if key not in keys and differs(key, among)]
    keys.sort(key=lambda key: key in REPEATS)  # the setting matters more, so it comes first
    spellings: dict[tuple[str, str], str] = {}
    for own, values in zip(typed, actual, strict=True):
        for key, spelling in own.items():
            if values[key] not in ("true", "false"):  # Hydra gives those a capital
                spellings.setdefault((key, values[key]), spelling)
    return [
        {key: spellings.get((key, values.get(key, "")), values.get(key, "")) for key in keys}
        for values in actual
    ]


def labels(runs: list[RunFile]) -> list[str | None]:
    """Short names, since MLflow cuts long ones off: `gamma=0.1 seed=0`. None if nothing differs."""
    rows = varying(runs)
    leaves = {key: key.rpartition(".")[2] for key in (rows[0] if rows else ())}
    uses = Counter(leaves.values())
    short = {key: leaf if uses[leaf] == 1 else key for key, leaf in leaves.items()}

    def shown(key: str, value: str, is_crowded: bool) -> str:
        if is_crowded and key in GROUPS:
            return value  # an option's name says enough
        file_name = re.sub(r".*[/\\](?=.)", "", value)
        is_telling = len({row[key] for row in rows if row[key].endswith(file_name)}) == 1
        return f"{short[key]}={file_name if is_telling else value}"

    def names(is_crowded: bool) -> list[str]:
        return [
            " ".join(shown(key, value, is_crowded) for key, value in row.items() if value)
            for row in rows
        ]

    is_crowded = any(len(name) > _LETTERS_SHOWN for name in names(False))
    return [name or None for name in names(is_crowded)]
