"""run.json: what a run is and how it stands, for `resume` and for a sweep's summary."""

import json
import re
import uuid
from dataclasses import asdict, dataclass, field
from pathlib import Path

from segmenter.errors import InputError
from segmenter.pipeline.settings import Config, brought_up_to_date
from segmenter.storage import replacing

VERSION = 1
NAME = "run.json"

# MLflow's own names.
RUNNING, FINISHED, FAILED, KILLED = "RUNNING", "FINISHED", "FAILED", "KILLED"


@dataclass
class RunFile:
    """`key` tags the MLflow run, so that it is found even if `run_id` was never written."""

    config: Config
    choices: dict[str, str | None]
    overrides: list[str]
    sweep: str | None
    status: str = RUNNING
    error: str | None = None
    objective: str | None = None
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    experiment_id: str | None = None
    run_id: str | None = None

    @property
    def name(self) -> str:
        telling = [text for text in self.overrides if not text.startswith(("tracking.", "report="))]
        # A file's own name says enough.
        return " ".join(re.sub(r"(=['\"]?).*/", r"\1", text) for text in telling) or "defaults"

    def write(self, folder: Path) -> None:
        with replacing(folder / NAME) as partial:
            partial.write_text(json.dumps({"version": VERSION, **asdict(self)}, indent=2), "utf-8")

    @classmethod
    def read(cls, folder: Path) -> "RunFile":
        try:
            contents = json.loads((folder / NAME).read_text("utf-8"))
            if contents.pop("version") > VERSION:
                raise InputError(f"{folder} was written by a newer release: upgrade segmenter")
            return cls(**contents | {"config": brought_up_to_date(contents["config"])})
        except InputError:
            raise
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise InputError(f"{folder} is not a run's folder: it has no readable {NAME}") from None
