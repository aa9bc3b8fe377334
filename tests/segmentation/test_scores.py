import pytest
from hypothesis import given
from hypothesis import strategies as st

import segmenter as sg
from tests import oracles


@given(
    st.lists(
        st.lists(st.tuples(st.sampled_from("ab"), st.booleans(), st.booleans()), min_size=1),
        min_size=1,
    )
)
def test_scores_match_sets_of_spans(lines):
    predicted, gold = (
        ["".join(unit[0] + " " * unit[side] for unit in line) for line in lines] for side in (1, 2)
    )
    scores = sg.evaluate(predicted, gold)
    for key, value in oracles.f_scores(predicted, gold).items():
        assert scores[key] == pytest.approx(value)
    agreed = [a == b for line in lines for _, a, b in line[:-1]]
    assert scores["bpa"] == pytest.approx(sum(agreed) / len(agreed) if agreed else 1)


def test_normal_forms_and_blank_lines_do_not_matter():
    assert sg.evaluate(["e\u0301te\u0301 a", ""], ["", "été  a"])["token_fscore"] == 1


def test_a_cut_inside_a_unit_is_wrong():
    assert sg.evaluate(["e \u0301a"], ["éa"])["bpa"] == 0.5


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (["a b", "", "c x"], "line 3 has 'cx'"),
        (["a b"], "ends at line 1"),
        (["ab", "cd", "e"], "line 3 is past"),
    ],
)
def test_other_text_is_reported(predicted, message):
    with pytest.raises(sg.InputError, match=message):
        sg.evaluate(predicted, ["a b", "c d"])


def test_training_and_evaluation_give_one_score():
    units, gold = [["t", "s", "a"], ["ts", "a"], ["a"]], ["ts a", "ts a", "a"]
    homographs = sg.Segmenter(init=sg.AllBoundaries(), iterations=0).fit(units, gold=gold).result
    assert homographs.metrics.items() >= sg.evaluate(homographs.lines, gold, units=units).items()
    model = sg.Segmenter(init=sg.NoBoundaries(), iterations=0, digraphs=["ng"])
    digraph = model.fit(["sango"], gold=["san go"]).result
    assert (
        digraph.metrics["token_fscore"] == sg.evaluate(["sango"], ["san go"])["token_fscore"] == 0
    )


def test_gold_in_the_text_is_pointed_out():
    with pytest.warns(sg.InputWarning, match="gold leaks"):
        sg.Segmenter(iterations=0).fit(["a b c"], gold=["a b c"])
