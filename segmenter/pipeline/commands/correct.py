"""Opens the page on which you work on your texts, or on those of a finished run."""

import gc
import os
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from segmenter.editor.opening import Opening
from segmenter.editor.server import open_server
from segmenter.editor.workspace import Workspace
from segmenter.errors import InputError, check_integer
from segmenter.pipeline import console
from segmenter.pipeline.commands.arguments import Parser
from segmenter.pipeline.commands.project import is_reading_key, reading_keys
from segmenter.pipeline.commands.workspaces import RunWorkspace, TextsWorkspace
from segmenter.pipeline.run.files import alone_with
from segmenter.project.runs import is_run


def _open_browser(address: str) -> None:
    """Without a screen, Python would start a browser in this very terminal."""
    has_screen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if has_screen or sys.platform in ("win32", "darwin"):
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def main(arguments: list[str]) -> None:
    parser = Parser("--correct", __doc__)
    parser.add_argument("path", type=Path, help="a file or folder of texts, or a run's folder")
    parser.add_argument("--port", type=int, default=0, help="by default, any that is free")
    parser.add_argument("--author", help="by default, your login name")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.epilog = "Keys such as data.field=text say how to read the files, and are remembered."
    given = parser.parse_args([each for each in arguments if not is_reading_key(each)])
    keys, path = reading_keys(list(filter(is_reading_key, arguments))), given.path.resolve()
    check_integer("--port", given.port, 0, 65535)
    if keys and is_run(path):
        raise InputError(f"{given.path} is a run, which is read with its own keys")
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        stack.enter_context(console.plain_warnings(only_first=True))

        def opened(fields: Sequence[str]) -> Workspace:
            workspace: Workspace
            if is_run(path):
                workspace = RunWorkspace(path, scratch, given.author)
            else:
                chosen = (
                    {"field": fields[0] if len(fields) == 1 else list(fields)} if fields else {}
                )
                workspace = TextsWorkspace(path, scratch, given.author, keys | chosen)
            busy = f"another page is open on {given.path}: use that one, or stop it"
            lock = workspace.project.store.with_name(f"{workspace.name}.lock")
            stack.enter_context(alone_with(lock, busy))
            return workspace

        opening = Opening(opened)
        gc.freeze()  # a search of the project's objects for garbage would stop the page
        # While it learns, a request would wait this long at each of its many steps.
        sys.setswitchinterval(0.0005)
        server, address = open_server(opening, given.port)
        console.say(f"Open {address}")
        console.say("Your work is stored as you go. Ctrl-C stops.")
        if not given.no_browser:
            _open_browser(address)
        if opening.editor:
            opening.editor.start()  # only now, or its warnings would race with the address
        server.serve_forever()
