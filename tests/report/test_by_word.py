from itertools import accumulate, pairwise

from hypothesis import given
from hypothesis import strategies as st

from segmenter.report.by_word import FATES
from segmenter.report.excerpts import SegmentedText
from segmenter.report.mistakes import Alignment, Words


def cut(bits):
    return "".join("x" + " " * bit for bit in bits).split()


def spans(words):
    return set(pairwise(accumulate(map(len, words), initial=0)))


@given(st.lists(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1), min_size=1))
def test_fates_follow_their_definition(sentences):
    found, gold = ([cut(pair[side] for pair in each) for each in sentences] for side in (0, 1))
    wanted = []
    for own, truth in zip(found, gold, strict=True):
        cuts = set(accumulate(map(len, own), initial=0))
        for start, end in pairwise(accumulate(map(len, truth), initial=0)):
            faults = ["cut"] * any(start < k < end for k in cuts)
            faults += ["glued"] * (not {start, end} <= cuts)
            wanted.append("_and_".join(faults) or "found")
    aligned = Alignment(Words(found), Words(gold))
    assert [FATES[k] for k in aligned.fates] == wanted
    right = [len(spans(own) & spans(truth)) for own, truth in zip(found, gold, strict=True)]
    assert aligned.tallies().T.tolist() == [right, [*map(len, found)], [*map(len, gold)]]


def test_the_table_leaves_out_what_is_not_scored():
    found = ["the dog", "", "thed og", "the cat", "the d og"]
    text = SegmentedText(found, ["the dog", "", "the dog", "the cat", "the dog"], unscored=[3])
    assert list(text.by_word.rows()) == [
        ("dog", "", 3, 1, 1, 0, 1, 0.3333),
        ("the", "", 3, 2, 0, 1, 0, 0.6667),
    ]
