"""Serves a page for correcting a finished run of experiment=universal or model=glosser."""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from segmenter.editor.boundaries import BoundaryEditor
from segmenter.editor.editing import Editor
from segmenter.editor.glosses import GlossEditor
from segmenter.editor.server import open_server
from segmenter.editor.workspace import Workspace
from segmenter.errors import check_integer
from segmenter.pipeline import console
from segmenter.pipeline.commands.arguments import Parser
from segmenter.pipeline.commands.run_workspace import RunWorkspace
from segmenter.pipeline.run.files import alone_with

_EDITORS: dict[str, Callable[[Workspace], Editor]] = {
    "segment": BoundaryEditor,
    "gloss": GlossEditor,
}


def main(arguments: list[str]) -> None:
    parser = Parser("--correct", __doc__)
    parser.add_argument("run", type=Path, help="the run's folder")
    parser.add_argument("--port", type=int, default=0, help="by default, any that is free")
    given = parser.parse_args(arguments)
    check_integer("--port", given.port, 0, 65535)
    with TemporaryDirectory() as scratch, console.plain_warnings(only_first=True):
        workspace = RunWorkspace(given.run.resolve(), Path(scratch))
        store = workspace.project.store
        busy = f"another page is open on {given.run}: use that one, or stop it"
        with alone_with(store.with_name(f"{workspace.name}.lock"), busy):
            # While it learns, a request would wait this long at each of its many steps.
            sys.setswitchinterval(0.0005)
            editor = _EDITORS[workspace.task](workspace)
            server, address = open_server(editor, given.port)
            console.say(f"Open {address}")
            console.say(f"Your work is kept in {console.relative(store)}. Ctrl-C stops.")
            editor.learner.start()  # only now, or its warnings would race with the address
            server.serve_forever()
