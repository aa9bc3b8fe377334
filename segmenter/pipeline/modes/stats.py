"""mode=stats: describe a corpus whose words are known."""

import json
from collections import Counter

from segmenter import corpus_stats
from segmenter.corpus.characters import words_of
from segmenter.corpus.formats import Sentence
from segmenter.errors import InputError, warn
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.modes.task import Outcome, Task, known, word_level
from segmenter.pipeline.run import writing
from segmenter.report.excerpts import SegmentedText


def describe(task: Task) -> Outcome:
    config, data = task.config, task.config["data"]

    def sentences(unit: str) -> list[Sentence]:
        return list(Inputs(config | {"data": data | {"unit": unit}}).sentences())

    phones, syllables = sentences("phone"), None
    if data["format"] == "prepared":
        raise InputError("mode=stats needs words, and data.format=prepared has none")
    if data["format"] == "wordseg" and any(
        ";esyll" in line for line in Inputs(config).lines(data["path"])
    ):
        syllables = [sentence.line for sentence in sentences("syllable")]
    units = [sentence.line for sentence in phones]
    gold = word_level(known([sentence.gold for sentence in phones]), config["morphemes"])
    spaced = gold or list(map(str, units))
    found = corpus_stats(spaced, units=units, syllables=syllables, digraphs=data["digraphs"])
    if found["corpus"]["nutts"] == found["words"]["tokens"]:
        warn("every line is one word: mode=stats needs text with its spaces, or gold")
    writing.write_lines(task.folder / "stats.json", [json.dumps(found, indent=2)])
    metrics = {f"{part}_{key}": value for part in found for key, value in found[part].items()}
    lexicon = Counter(word for line in spaced for word in words_of(line))
    return Outcome(metrics, SegmentedText(spaced, None, lexicon=lexicon))
