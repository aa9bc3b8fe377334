"""run.json: what a run is and how it stands, for `resume` and for a sweep's summary."""

import json
import re
import uuid
from dataclasses import asdict, dataclass, field
from pathlib import Path

from segmenter.errors import InputError
from segmenter.pipeline.config import Choices, Config, brought_up_to_date, flatten
from segmenter.pipeline.run.files import DRAFT
from segmenter.pipeline.tracking.store import masked
from segmenter.storage import replacing

VERSION = 2
NAME = "run.json"

# MLflow's own names.
RUNNING, FINISHED, FAILED, KILLED = "RUNNING", "FINISHED", "FAILED", "KILLED"


@dataclass
class RunFile:
    """`key` tags the MLflow run, so that it is found even if `run_id` was never written.

    `files` are the outputs that the run wrote; version 1 did not list them.
    """

    config: Config
    choices: Choices
    overrides: list[str]
    sweep: str | None
    status: str = RUNNING
    error: str | None = None
    objective: str | None = None
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    experiment_id: str | None = None
    run_id: str | None = None
    files: list[str] | None = field(default_factory=list)

    @property
    def name(self) -> str:
        telling = [
            text
            for text in self.overrides
            if not text.lstrip("+").startswith(("tracking.", "report="))
        ]
        # A file's own name says enough.
        return " ".join(re.sub(r"(=['\"]?).*/", r"\1", text) for text in telling) or "defaults"

    @property
    def parameters(self) -> dict[str, str]:
        flat = {
            key: value for key, value in flatten(self.config) if not key.startswith("tracking.")
        }
        return {
            key: str(value) for key, value in (flat | self.choices).items() if value is not None
        }

    def _as_json(self) -> str:
        contents: Config = asdict(self) | {"overrides": list(map(masked, self.overrides))}
        if uri := self.config["tracking"]["uri"]:
            contents["config"]["tracking"]["uri"] = masked(uri)
        return json.dumps({"version": VERSION, **contents}, indent=2)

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
            contents = json.loads((folder / NAME).read_text("utf-8"))
            if contents.pop("version") > VERSION:
                raise InputError(f"{folder} was written by a newer release: upgrade segmenter")
            return cls(
                **{"files": None} | contents | {"config": brought_up_to_date(contents["config"])}
            )
        except InputError:
            raise
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise InputError(f"{folder} is not a run's folder: it has no readable {NAME}") from None


def revisable(folder: Path) -> RunFile:
    """A finished run, with the config that continues from it. It has kept its own corrections."""
    run = RunFile.read(folder)
    if run.status != FINISHED or not (folder / DRAFT).exists():
        raise InputError(f"{folder} is not a finished run of experiment=universal")
    run.config |= {"revise": str(folder), "resume": None}
    run.config["supervision"] |= {"sentences": None, "phrases": None}
    return run
