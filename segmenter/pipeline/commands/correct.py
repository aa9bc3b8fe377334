"""Serves a page for correcting a finished run of experiment=universal."""

import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from hydra.core.override_parser.types import Quote, QuotedString

from segmenter import Segmenter
from segmenter.corpus.formats import UNIT_FORMATS
from segmenter.editor.desk import Desk
from segmenter.editor.project import Project, Work
from segmenter.editor.server import open_server
from segmenter.errors import InputError, check_integer
from segmenter.pipeline import console, settings
from segmenter.pipeline.commands.arguments import Parser
from segmenter.pipeline.data import supervision
from segmenter.pipeline.data.study import Study
from segmenter.pipeline.processes import own_process
from segmenter.pipeline.run import writing
from segmenter.pipeline.run.files import DRAFT, alone_with
from segmenter.pipeline.run.run_file import FINISHED, NAME, RunFile, revisable

_OFFERED = ("segmented.", "morphemes.", "lexicon.", "model.")


class RunProject(Project):
    """Nothing is written into the run's own folder."""

    def __init__(self, folder: Path, path: Path, scratch: Path) -> None:
        self.folder, self.path, self.name = folder, path, folder.name
        self.phrases_path = folder.with_name(f"{folder.name}-{supervision.PHRASES}")
        self.config = revisable(folder).config
        if self.config["data"]["spaces"] == "symbol":
            raise InputError("a run with data.spaces=symbol cannot take corrections")
        self.study, self.draft = Study.of(self.config), scratch / DRAFT
        shutil.copyfile(folder / DRAFT, self.draft)
        self.notes = self.study.document.notes if self.study.document else []
        self.morphemes = self.config["morphemes"]
        self.has_units = self.config["data"]["format"] in UNIT_FORMATS

    def load(self) -> Work:
        sentences = supervision.kept_sentences(self.config, self.path)
        return Work(tuple(sentences), tuple(supervision.kept_lines(self.phrases_path)))

    def save(self, work: Work) -> None:
        sentences = list(supervision.as_lines(self.config, work.sentences))
        for path, lines in (self.path, sentences), (self.phrases_path, work.phrases):
            if lines:
                writing.write_lines(path, lines)
            else:
                path.unlink(missing_ok=True)

    def fit(self, work: Work) -> Segmenter:
        study = replace(
            self.study,
            gold=None,
            corrections=[*self.study.corrections, *work.sentences],
            phrases=[*self.study.phrases, *work.phrases],
        )
        return study.fit(settings.build_segmenter(self.config), draft=self.draft)

    def export(self) -> list[Path]:
        """By the very command that a user would type."""
        names = (self.folder.with_name(f"{self.name}-corrected-{number}") for number in count(1))
        new = next(name for name in names if not name.exists())
        keys = {"revise": self.folder, "hydra.run.dir": new}
        given = {"supervision.sentences": self.path, "supervision.phrases": self.phrases_path}
        keys |= {key: path for key, path in given.items() if path.exists()}
        overrides = [
            f"{key}={QuotedString(str(path), Quote.double).with_quotes()}"
            for key, path in keys.items()
        ]
        process = own_process("cli", *overrides, stderr=subprocess.PIPE)
        complaint = process.communicate()[1].strip().rpartition("\n")[2]
        if not (new / NAME).exists() or (run := RunFile.read(new)).status != FINISHED:
            raise InputError(f"the export failed: {complaint.removeprefix('error: ')}")
        return [new / name for name in run.files or () if name.startswith(_OFFERED)]


def main(arguments: list[str]) -> None:
    parser = Parser("--correct", __doc__)
    parser.add_argument("run", type=Path, help="the run's folder")
    parser.add_argument("--port", type=int, default=0, help="by default, any that is free")
    given = parser.parse_args(arguments)
    check_integer("--port", given.port, 0, 65535)
    folder = given.run.resolve()
    revisable(folder)
    path = folder.with_name(f"{folder.name}-{supervision.CORRECTIONS}")
    busy = f"another page is open on {path}: use that one, or stop it"
    with alone_with(path.with_name(f".{path.name}.lock"), busy), TemporaryDirectory() as scratch:
        # While it learns, a request would wait this long at each of its many steps.
        sys.setswitchinterval(0.0005)
        with console.plain_warnings(only_first=True):
            server, address = open_server(Desk(RunProject(folder, path, Path(scratch))), given.port)
            console.say(f"Open {address}")
            console.say(f"Corrections are kept in {console.relative(path)}. Ctrl-C stops.")
            server.serve_forever()
