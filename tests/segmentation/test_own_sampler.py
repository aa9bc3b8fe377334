"""The manual's sampler in plain Python, and the helper that checks it."""

import re
import signal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import segmenter as sg
from segmenter.segmentation.bayes.plain import SamplerState
from tests import oracles
from tests.helpers import ROOT, UNSPACED, untimed
from tests.segmentation.chains import BASES, corpora, make_chain, seeds

SOURCE = re.search(r"# mine.py\n(.*?)```", (ROOT / "docs/own-sampler.md").read_text(), re.DOTALL)[1]


def from_the_manual(old="", new=""):
    assert old in SOURCE
    exec(SOURCE.replace(old, new), names := {})
    return names["MySampler"]()


def test_the_manuals_sampler_and_a_built_in_one_pass():
    for sampler in from_the_manual(), sg.TypeSampler():
        assert sg.check_sampler(sampler) < 0.03


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (", left == right", ""),
        ("(1 - state.gamma)", "1"),
        ("tokens + 1 + state.s", "tokens + state.s"),
        ("**tau", ""),
        ("for site in sites:", "for site in sites[1:]:"),
    ],
)
def test_a_sampler_with_a_fault_fails(old, new):
    with pytest.raises(AssertionError, match="should be"):
        sg.check_sampler(from_the_manual(old, new))


@given(corpora, st.sampled_from(list(BASES)), st.booleans(), seeds)
def test_the_states_joint_is_the_plain_one(sentences, base, is_listed, seed):
    words, model = [sentences[0][:2]] * is_listed, sg.DirichletProcess(0.3, 0.4, 2)
    chain, _ = make_chain(sentences, model, base=BASES[base], seed=seed, words=words)
    log_g0 = oracles.log_g0(sentences, 0.4, base)
    if is_listed:
        log_g0 = oracles.with_word_list(log_g0, set(words), 0.3)
    wanted = oracles.dp_log_joint(oracles.split(sentences, chain.labels), 0.3, 2, log_g0)
    assert SamplerState(chain).log_joint() == pytest.approx(wanted)


@pytest.mark.parametrize("resample", [False, True])
def test_it_resumes_bit_for_bit(tmp_path, resample):
    def fit(**keywords):
        model = sg.DirichletProcess(resample=resample)
        own = sg.Segmenter(model=model, sampler=from_the_manual(), iterations=6)
        return untimed(own.fit(UNSPACED[:30], **keywords).result.history)

    def stop(record):
        if record["iteration"] == 3:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        fit(checkpoint=tmp_path / "c.npz", callback=stop)
    assert fit(checkpoint=tmp_path / "c.npz") == fit()


class Careless(sg.Sampler):
    def sweep(self, state, tau, rng):
        state.bits[0][-1] = 0


class Counting(sg.Sampler):
    def sweep(self, state, tau, rng):
        return {"sentences_seen": len(state.sentences)}


def test_what_a_sampler_gives_back_is_checked():
    assert sg.Segmenter(sampler=Counting()).fit(["ab"]).result.history[1]["sentences_seen"] == 1
    with pytest.raises(sg.InputError, match="only the bits of state\\.free_sites"):
        sg.Segmenter(sampler=Careless()).fit(["ab"])
    with pytest.raises(sg.InputError, match="must have a method sweep"):
        sg.Segmenter(sampler=sg.Sampler()).fit(["ab"])
    with pytest.raises(sg.InputError, match="1 to 10 open sites"):
        sg.check_sampler(Counting(), ["abcdefghijklm"])
