import pytest

import segmenter as sg
from segmenter.segmentation.repeats import without_copies
from tests.helpers import STORIES, UNSPACED
from tests.segmentation.chains import parse

ONCE = STORIES[:250]
COPIES = {
    "twice": ONCE * 2,
    "another edition": ONCE + [line.replace("the ", "a ", 1) for line in ONCE],
    "one line": [" ".join(ONCE * 2)],
}


def token_f(gold, **changes):
    lines = [line.replace(" ", "") for line in gold]
    model = sg.Segmenter.best(iterations=6, init=sg.EMInit(refinements=0), **changes)
    return model.fit(lines, gold=gold).result.metrics["token_fscore"]


@pytest.mark.parametrize("name", COPIES)
def test_copies_cost_little(name):
    alone = token_f([" ".join(ONCE)] if name == "one line" else ONCE)
    assert token_f(COPIES[name]) > alone - 0.03


def test_copies_can_be_kept():
    assert token_f(ONCE * 2, repeats="keep") < token_f(ONCE) - 0.1


def test_short_utterances_that_recur_stay():
    speech = [line for story in UNSPACED[:300] for line in (story, "whatisthat")]
    assert without_copies(parse(speech)) is None
