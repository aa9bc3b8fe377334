"""Teaching a loaded model, which has no text of its own."""

from dataclasses import replace

import numpy as np

from segmenter.corpus.alignment import unspaced
from segmenter.corpus.corpus import BREAK
from segmenter.corpus.rules import TextRules
from segmenter.corpus.text import Text
from segmenter.documents.sentence import Sentence
from segmenter.errors import warn
from segmenter.learning import supervision
from segmenter.learning.items import Correction, Phrase, WordList
from segmenter.learning.knowledge import Knowledge
from segmenter.learning.supervision import Supervised
from segmenter.segmentation.methods import at_hand
from segmenter.segmentation.stage import Stage
from segmenter.stages.memory import Memory
from segmenter.stages.trained import TrainedStages


def as_text(corrected: Sentence) -> Sentence:
    """Without its boundaries, for a user who has no other text."""
    words = corrected.all_tokens
    if any(word.units for word in words):
        return Sentence.of([unit for word in words for unit in word.line])
    return Sentence(unspaced(corrected.text))


def with_list(
    trained: TrainedStages, added: WordList, rules: TextRules, weight: float
) -> TrainedStages:
    model = trained.words
    if added.words and not added.whole:
        model = model.with_words(supervision.listed_words([added], rules, model.alphabet, weight))
    whole = (*trained.implied.whole, *supervision.whole_words([added], rules))
    return replace(
        trained,
        implied=replace(trained.implied, whole=whole),
        models=trained.models | {"words": model},
    )


def _with_fewer_lists(
    trained: TrainedStages, lists: list[WordList], kept: list[WordList], rules: TextRules
) -> TrainedStages:
    if len(kept) == len(lists):
        return trained
    before, after = (
        supervision.whole_words(own, replace(rules, whole=())) for own in (lists, kept)
    )
    gone = set(before).difference(after)
    whole = tuple(word for word in trained.implied.whole if word not in gone)
    return replace(trained, implied=replace(trained.implied, whole=whole))


def warn_of_lasting(saved: Knowledge, before: Knowledge, known: Knowledge) -> None:
    """If `known` takes back something that the saved weights have learnt from."""
    gone = {item for _, item in before}.difference(item for _, item in known)
    if any(item in gone and not isinstance(item, Phrase) for _, item in saved):
        warn(
            "this model was saved with what you took back, and keeps what it learnt from that: "
            "to be rid of it, revise its run or call fit(lines, knowledge=model.knowledge)"
        )


def _whole(known: Knowledge) -> list[Correction]:
    return [each for each in known.corrections() if each.is_whole]


def relearned(
    trained: TrainedStages, before: Knowledge, known: Knowledge, rules: TextRules, weight: float
) -> TrainedStages:
    """`trained` was saved with the knowledge `before`. What its weights have from an item that
    is now taken back stays in them, but the item itself no longer holds."""
    earlier, holding = {item for _, item in before}, _whole(known)
    lists = known.in_force(WordList)
    kept = [each for each in lists if each in earlier]
    trained = _with_fewer_lists(trained, before.in_force(WordList), kept, rules)
    for added in lists:
        if added not in earlier:
            trained = with_list(trained, added, rules.completed(trained.implied), weight)
    rules = rules.completed(trained.implied)
    remembered = set(_whole(before))
    new, gone = [each for each in holding if each not in remembered], remembered.difference(holding)
    text = Text.parse([as_text(each.sentence).line for each in new], rules, trained.words.alphabet)
    forgotten = Text.parse(
        [as_text(each.sentence).line for each in gone], rules, text.corpus.alphabet
    )
    supervised = Supervised.of(text, new, dict(enumerate(new)), rules)
    models, memories, outer = dict(trained.models), dict(trained.memories), None
    for level, model in trained.models.items():
        stage, corpus = Stage.levels[level], text.corpus
        pieces = stage.pieces({k: each.sentence for k, each in enumerate(new)})
        truth, sentences = (
            supervised.pinned(corpus, pieces).constraints == BREAK,
            np.array([*pieces], int),
        )
        if outer is not None:
            corpus = stage.within(corpus, outer, rules.letters)
        outer = truth if outer is None else stage.finished(text.corpus, outer, truth, rules.letters)
        own, positions = corpus.select(sentences)
        if pieces:
            models[level] = at_hand(model).taught(own, own.constrain(truth[positions]))
        memories[level] = memories[level].updated(
            Memory.of(corpus, outer, sentences), forgotten.corpus
        )
    return replace(trained, models=models, memories=memories, phrases=tuple(known.in_force(Phrase)))
