"""The ranked settings of a sweep."""

from dataclasses import dataclass, field

from segmenter.mcmc.chain import Record
from segmenter.mcmc.convergence import Diagnosis
from segmenter.report.by_word import WordTable
from segmenter.report.comparison import Comparison
from segmenter.report.labels import label, shown

_COLUMNS = (
    "bpa",
    "token_fscore",
    "test_token_fscore",
    "accuracy",
    "types",
    "log_joint",
    "sampling_seconds",
)


@dataclass(eq=False)
class Setting:
    """The runs that differ only in their seed and order. `spread` is their standard deviation,
    and `rank` their place among the settings of the same corpus."""

    corpus: str
    values: dict[str, str]
    folders: list[str]
    failed: int
    mean: Record
    spread: Record
    histories: list[list[Record]] = field(repr=False)
    diagnosis: Diagnosis | None
    rank: int | None = None
    words: WordTable | None = None

    @property
    def name(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.values.items())

    def shown(self, key: str) -> str:
        return shown(key, self.mean[key], self.spread.get(key)) if key in self.mean else ""


@dataclass
class Choice:
    """The setting that a criterion picks, and how much of the `gold` score that gives up."""

    criterion: str
    setting: Setting
    gold: str | None
    loss: float | None

    def __str__(self) -> str:
        text = f"Best by {label(self.criterion)}: {self.setting.name}"
        if self.gold and self.loss is not None and self.criterion != self.gold:
            text += f" (loses {100 * self.loss:.1f} points of {label(self.gold)})"
        return text


@dataclass
class Summary:
    """`keys` are those that were swept; `failures` have a job's folder, name and error."""

    name: str
    keys: list[str]
    objective: str | None
    settings: list[Setting]
    choices: list[Choice]
    failures: list[tuple[str, str, str]]
    has_reports: bool
    caveats: list[str]
    comparison: Comparison | None

    @property
    def curves(self) -> set[str]:
        """The metrics that any job has at each iteration."""
        histories = [history for each in self.settings for history in each.histories if history]
        return {key for history in histories for key in history[-1]}

    def table(self) -> list[list[str]]:
        """A header, then a row a setting."""
        wanted = dict.fromkeys(filter(None, (self.objective, *_COLUMNS)))
        columns = [key for key in wanted if any(key in setting.mean for setting in self.settings)]
        header = ["rank", *self.keys, "runs", *map(label, columns)]
        has_diagnoses = any(setting.diagnosis for setting in self.settings)
        if has_diagnoses:
            header += ["R-hat", "ESS"]
        rows = [header]
        for setting in self.settings:
            runs = str(len(setting.folders))
            if setting.failed:
                runs += f" ({setting.failed} unfinished)"
            row = [str(setting.rank or "-"), *setting.values.values(), runs]
            row += [setting.shown(key) for key in columns]
            if setting.diagnosis:
                row += [f"{setting.diagnosis.r_hat:.2f}", f"{setting.diagnosis.ess:,.0f}"]
            elif has_diagnoses:
                row += ["", ""]
            rows.append(row)
        return rows
