"""The diagnostics against ArviZ's, and the verdicts against SciPy's test."""

import numpy as np
import pytest
from arviz_stats.base import array_stats
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from segmenter.mcmc import convergence
from segmenter.report.verdicts import student_tails


def autoregressive(chains, length, memory, seed):
    draws = np.random.default_rng(seed).normal(size=(chains, length))
    for step in range(1, length):
        draws[:, step] += memory * draws[:, step - 1]
    return draws


def history(joints, taus=None):
    taus = taus or [1] * len(joints)
    return [{"tau": tau, "log_joint": joint} for tau, joint in zip(taus, joints, strict=True)]


@pytest.mark.parametrize("chains", [1, 2, 4])
@given(
    length=st.sampled_from([4, 5, 6, 9, 12, 51, 400]),
    memory=st.sampled_from([-0.7, 0, 0.6, 0.95, 1]),
    apart=st.sampled_from([0, 3]),
    has_ties=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_the_statistics_are_those_of_arviz(chains, length, memory, apart, has_ties, seed):
    draws = autoregressive(chains, length, memory, seed) + apart * np.arange(chains)[:, None]
    if has_ties and length > 12:
        draws = draws.round()
    assert convergence.effective_size(draws) == pytest.approx(array_stats.ess(draws))
    if chains > 1:  # ArviZ declines a lone chain
        assert convergence.r_hat(draws) == pytest.approx(array_stats.rhat(draws))


def test_r_hat_tells_mixed_chains_from_those_apart_or_unequally_wide():
    draws = autoregressive(4, 2000, 0, 0)
    assert convergence.r_hat(draws) == pytest.approx(1, abs=0.01)
    assert convergence.r_hat(draws + np.array([[0], [0], [2], [2]])) > 1.4
    assert convergence.r_hat(draws * np.array([[1], [1], [5], [5]])) > 1.1


def test_one_chain_is_judged_by_its_halves():
    noise = autoregressive(1, 801, 0, 0)[0]
    assert convergence.diagnose([history(noise)]).has_mixed
    climbing = convergence.diagnose([history(noise + np.arange(801) / 50)])
    assert not climbing.has_mixed and (climbing.chains, climbing.draws) == (1, 400)


def test_there_is_no_diagnosis_without_one_target_and_some_draws():
    joints = autoregressive(1, 21, 0, 0)[0]
    assert convergence.diagnose([history(joints, [0.5] * 11 + [1] * 10)])
    assert convergence.diagnose([history(joints, [0.5] * 12 + [1] * 9)]) is None
    assert convergence.diagnose([history(joints[:7])]) is None
    assert convergence.diagnose([history([3] * 21)]) is None
    frozen_apart = convergence.diagnose([history([3] * 21), history([4] * 21)])
    assert not frozen_apart.has_mixed and np.isfinite(frozen_apart).all()


@pytest.mark.parametrize("freedom", [1, 1.7, 4, 49, 5000])
@pytest.mark.parametrize("t", [0, 0.5, 2, 4.3, 30])
def test_students_tails(t, freedom):
    assert student_tails(t, freedom) == pytest.approx(2 * stats.t.sf(t, freedom), abs=2e-3)
