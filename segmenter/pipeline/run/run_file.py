"""run.json: what a run is and how it stands, for `resume` and for a sweep's summary."""

import json
import re
import uuid
from dataclasses import asdict, dataclass, field
from pathlib import Path

from segmenter import storage
from segmenter.errors import InputError
from segmenter.pipeline.config import Choices, Config, Plain, is_bookkeeping, key_of, masked
from segmenter.pipeline.run.files import MULTIRUN, NEXT, digest
from segmenter.storage import replacing, where_now

VERSION = 4
NAME = "run.json"

# MLflow's own names.
SCHEDULED, RUNNING = "SCHEDULED", "RUNNING"
FINISHED, FAILED, KILLED = "FINISHED", "FAILED", "KILLED"
_FOR_EDITING = ("corrections.txt", "phrases.txt", "uncertain.csv", "lexicon.csv")
_VERSION_1_FILES = (
    *(f"{name}.txt" for name in ("segmented", "boundaries", "probabilities", "tagged")),
    *(f"{name}.csv" for name in ("history", "candidates", "lexicon", "uncertain")),
    *("metrics.json", "model.npz", "report.html"),
)


@dataclass
class Provenance:
    """`inputs` has the SHA-256 of what each key names, and `commit` is that of the code."""

    versions: dict[str, str] = field(default_factory=dict)
    commit: str | None = None
    has_uncommitted_changes: bool = False
    inputs: dict[str, str] = field(default_factory=dict)


@dataclass
class RunFile:
    """Attributes
    ----------
    sweep
        The tag of its sweep.
    label
        In a sweep, what tells it from the other jobs.
    task
        `segment`, `tag` or `gloss`, once the run has begun.
    key
        Tags the MLflow run, so that it is found even if `run_id` was never written.
    replaced
        The keys of the runs that this folder held before.
    is_extension
        Whether it goes on from a finished run.
    first_voter
        Of a chain that may have changed its length, the first iteration that its marginals count.
    files, digests
        The outputs that the run wrote, and what tells whether they have been edited. Until it has
        finished, they are those of the run that it replaces.
    folder
        Where it ran.
    """

    config: Config
    choices: Choices
    overrides: list[str]
    sweep: str | None
    label: str | None = None
    task: str | None = None
    status: str = RUNNING
    error: str | None = None
    objective: str | None = None
    provenance: Provenance = field(default_factory=Provenance)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    replaced: list[str] = field(default_factory=list)
    is_extension: bool = False
    first_voter: int | None = None
    experiment_id: str | None = None
    run_id: str | None = None
    files: list[str] = field(default_factory=list)
    digests: dict[str, int] = field(default_factory=dict)
    folder: str | None = None

    @property
    def command(self) -> str:
        """The overrides that decide its result. A file's own name says enough."""
        telling = [text for text in self.overrides if not is_bookkeeping(key_of(text))]
        return " ".join(re.sub(r"(=['\"]?).*/", r"\1", text) for text in telling) or "defaults"

    @property
    def name(self) -> str:
        return self.label or self.command

    @property
    def parameters(self) -> dict[str, str]:
        values = self.config.flat() | self.choices
        return {
            key: str(value)
            for key, value in values.items()
            if value is not None and not key.startswith("tracking.")
        }

    def successor(self, config: Config, overrides: list[str]) -> "RunFile":
        """The same run with another length. To MLflow it is a new one, since nothing that is
        logged there can be changed."""
        return RunFile(
            config,
            self.choices,
            overrides,
            self.sweep,
            self.label,
            self.task,
            provenance=self.provenance,
            replaced=[*self.replaced, self.key],
            is_extension=self.status == FINISHED or self.is_extension,
            folder=self.folder,
        )

    def outputs(self, folder: Path) -> dict[str, int | None]:
        """With their digests, or None for one that the user may have edited."""

        def untouched(path: Path) -> int | None:
            """Before version 3 there were no digests, and the time has to tell."""
            if path.name in _FOR_EDITING or not path.is_file():
                return None
            return digest(path) if path.stat().st_mtime <= (folder / NAME).stat().st_mtime else None

        own = (
            name
            for name in self.files
            if (folder / name).resolve().is_relative_to(folder.resolve())
        )
        return {name: self.digests.get(name) or untouched(folder / name) for name in own}

    def follow(self, folder: Path) -> None:
        """Find the inputs that were moved or copied together with the run, which is now there."""
        paths = self.config.paths()
        places = {key: where_now(path, self.folder, folder) for key, path in paths.items()}
        moved = {key: str(place) for key, place in places.items() if place != paths[key]}
        self.config = self.config.changed(moved)
        self.folder = str(folder)

    def _as_json(self) -> str:
        config = self.config.plain()
        if self.config.tracking.uri:
            config["tracking"]["uri"] = masked(self.config.tracking.uri)
        contents = {"version": VERSION} | vars(self)
        contents["config"] = config
        contents["overrides"] = [masked(text) for text in self.overrides]
        contents["provenance"] = asdict(self.provenance)
        return json.dumps(contents, indent=2)

    def write(self, folder: Path) -> None:
        with replacing(folder / NAME) as partial:
            # The spare room lets `write_status` succeed on a full disk.
            partial.write_text(self._as_json() + " " * 1000 * (self.status != FINISHED), "utf-8")

    def write_status(self, folder: Path) -> None:
        try:
            self.write(folder)
        except OSError:
            with (folder / NAME).open("r+", encoding="utf-8") as file:
                file.write(self._as_json())
                file.truncate()

    @classmethod
    def read(cls, folder: Path) -> "RunFile":
        try:
            contents = json.loads(storage.patiently((folder / NAME).read_text, "utf-8"))
            if (version := contents.pop("version")) > VERSION:
                raise InputError(f"{folder} was written by a newer release: upgrade segmenter")
            config = Config.from_plain(contents.pop("config"))
            provenance = Provenance(**contents.pop("provenance", {}))
            if version == 1:
                contents["files"] = [name for name in _VERSION_1_FILES if (folder / name).exists()]
            if version < 4:
                contents["task"] = _task_before_version_4(config, contents)
                if config.argument("model", "_target_") == "segmenter.DirichletProcess":
                    config.options["model"].setdefault("resample", False)
            return cls(config, provenance=provenance, **contents)
        except InputError:
            raise
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise InputError(f"{folder} is not a run's folder: it has no readable {NAME}") from None

    @classmethod
    def latest(cls, folder: Path) -> "RunFile":
        """The run that is under way in the folder, or else the one that it holds."""
        try:
            return cls.read(folder / NEXT)
        except InputError:
            return cls.read(folder)


def is_sweep(folder: Path) -> bool:
    return (folder / MULTIRUN).is_file() and not (folder / NAME).exists()


def workspace_of(folder: Path) -> Path:
    """Where the `latest` run has its run.json, checkpoint and journal."""
    return folder / NEXT if (folder / NEXT / NAME).exists() else folder


def _task_before_version_4(config: Config, contents: Plain) -> str:
    model = config.argument("model", "_target_")
    if model == "segmenter.GlossingModel" or "glossed.txt" in contents.get("files", ()):
        return "gloss"
    is_tagger = model in ("segmenter.HiddenMarkovModel", "segmenter.TrigramModel")
    if is_tagger or "tagged.txt" in contents.get("files", ()):
        return "tag"
    return "segment"
