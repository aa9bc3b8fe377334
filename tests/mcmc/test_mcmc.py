import numpy as np
import pytest

import segmenter as sg
from segmenter.mcmc.chain import Chain
from segmenter.mcmc.loop import Loop


@pytest.mark.parametrize(
    ("schedule", "taus"),
    [
        (sg.ConstantSchedule(2), [2, 2, 2, 2]),
        (sg.LinearSchedule(1, 4), [1, 2, 3, 4]),
        (sg.LinearSchedule(1, 4), [4]),
        (sg.GeometricSchedule(0.5, 4), [0.5, 1, 2, 4]),
        (sg.StepSchedule(1, 3, 3), [1, 1, 2, 2, 3, 3]),
        (sg.StepSchedule(1, 3, 10), [1, 2, 3]),
        (sg.IncrementSchedule(), [0.1, 0.2, 0.3]),
    ],
    ids=repr,
)
def test_schedules(schedule, taus):
    assert [schedule(k + 1, len(taus)) for k in range(len(taus))] == pytest.approx(taus)


class Scripted(Chain):
    """Plays back states, each with its log joint."""

    state = restore = None

    def __init__(self, script, label_count):
        self.script, self.label_count = iter(script), label_count
        self.sweep(1, None)

    def sweep(self, tau, rng):
        labels, self.joint = next(self.script)
        self.labels = np.array(labels, np.int16)
        return {}

    def log_joint(self):
        return self.joint


@pytest.mark.parametrize("label_count", [2, 3])
@pytest.mark.parametrize(
    ("decode", "expected"),
    [
        (sg.LastSample(), [0, 0, 1]),
        (sg.BestSample(), [1, 0, 0]),
        (sg.MinimumBayesRisk(), [1, 1, 0]),
        (sg.MinimumBayesRisk(burn_in=2), [0, 1, 1]),
        (sg.MinimumBayesRisk(burn_in=0.4), [0, 1, 1]),
        (sg.MinimumBayesRisk(burn_in=1, thin=9), [1, 0, 0]),
    ],
    ids=repr,
)
def test_estimates(decode, expected, label_count):
    states = [[0, 0, 0], [1, 1, 0], [1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]]
    chain = Scripted(zip(states, [-9, -5, -1, -5, -4, -3], strict=True), label_count)
    loop = Loop(chain, sg.ConstantSchedule(), 5, decode.counted(5), None, lambda _: {})
    loop.run(None, None)
    assert decode(loop.samples).tolist() == expected
    assert [record["nbc"] for record in loop.history] == [0, 2, 1, 1, 2, 1]
