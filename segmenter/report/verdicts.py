"""Plain sentences on whether chains have mixed, and whether a ranking can be trusted."""

import math
from statistics import stdev

import numpy as np

from segmenter.mcmc.convergence import R_HAT_LIMIT, Diagnosis, kept_records
from segmenter.report.labels import label
from segmenter.report.sweep_summary import Setting

_LEVEL = 0.05
_SLICES = 20_000
_SETTINGS_NAMED = 3
_REMEDY = "Go on with resume=FOLDER iterations=N. For model=dp, sampler=types mixes best."


def _evidence(diagnosis: Diagnosis) -> str:
    return f"R-hat {diagnosis.r_hat:.2f}, where under {R_HAT_LIMIT} is wanted"


def on_mixing(diagnosis: Diagnosis | None) -> str | None:
    """Of one run."""
    if diagnosis is None or diagnosis.has_mixed:
        return None
    if diagnosis.chains > 1:
        fault = "The chains have not mixed: they disagree"
    else:
        fault = "The chain has not mixed: its last two quarters disagree"
    return f"{fault} ({_evidence(diagnosis)}). {_REMEDY}"


def on_settings_mixing(settings: list[Setting]) -> str | None:
    diagnoses = [setting.diagnosis for setting in settings if setting.diagnosis]
    unmixed = [diagnosis for diagnosis in diagnoses if not diagnosis.has_mixed]
    if not unmixed:
        return None
    worst = max(unmixed, key=lambda diagnosis: diagnosis.r_hat)
    where = f" in {len(unmixed)} of {len(settings)} settings" if len(settings) > 1 else ""
    who = "they disagree" if worst.chains > 1 else "each one's last two quarters disagree"
    return (
        f"The chains have not mixed{where}: {who} (at worst {_evidence(worst)}). Their scores "
        f"tell of the start and the sampler as much as of the model. {_REMEDY}"
    )


def _standard_error(setting: Setting, objective: str) -> tuple[float, int] | None:
    """Of the setting's mean, with its degrees of freedom. For a lone chain, it is how far the
    objective wanders in the second half, which other seeds can only exceed."""
    runs = len(setting.folders)
    if runs > 1:
        return setting.spread[objective] / math.sqrt(runs), runs - 1
    values = [
        record[objective] for record in kept_records(setting.histories[0]) if objective in record
    ]
    if len(values) < 2:
        return None
    return stdev(values), len(values) - 1


def student_tails(t: float, freedom: float) -> float:
    """The two-sided p-value. With ``t = sqrt(freedom) tan(angle)``, the angle's density is
    ``cos(angle) ** (freedom - 1)``. SciPy has this too, but takes a quarter second to import."""
    angles = (np.arange(_SLICES) + 0.5) / _SLICES * math.pi / 2
    density = np.cos(angles) ** (freedom - 1)
    return float(density[angles > math.atan(t / math.sqrt(freedom))].sum() / density.sum())


def _are_alike(best: Setting, other: Setting, objective: str) -> bool:
    """By Welch's test."""
    gap = abs(best.mean[objective] - other.mean[objective])
    errors = list(filter(None, (_standard_error(each, objective) for each in (best, other))))
    variance = sum(error**2 for error, _ in errors)
    if variance == 0:
        return gap == 0
    freedom = variance**2 / sum(error**4 / degrees for error, degrees in errors)
    return student_tails(gap / math.sqrt(variance), freedom) >= _LEVEL


def on_ranking(rivals: list[Setting], objective: str | None) -> str | None:
    """`rivals` are the settings of one corpus, the best first."""
    ranked = [setting for setting in rivals if setting.rank]
    if objective is None or len(ranked) < 2:
        return None
    best, *others = ranked
    alike = [other.name for other in others if _are_alike(best, other, objective)]
    if alike:
        names = "; ".join(alike[:_SETTINGS_NAMED])
        if len(alike) > _SETTINGS_NAMED:
            names += f"; and {len(alike) - _SETTINGS_NAMED} more"
        return (
            f"The best settings cannot be told apart: {best.name} is within chance of {names} "
            f"in {label(objective)}. More seeds may part them."
        )
    if len(best.folders) == 1 and best.histories[0]:
        return "With one seed a setting, a small gap may be chance: add seed=0,1,2."
    return None
