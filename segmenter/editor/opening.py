"""Opening a project, which may first need to be told where the text is."""

import threading
from collections.abc import Callable, Sequence

from segmenter.documents.document import UnclearField
from segmenter.editor.editor import Editor
from segmenter.editor.showing import View
from segmenter.editor.workspace import Workspace
from segmenter.errors import InputError


class Opening:
    """`opened` takes the names of the text's fields, or none. Then there is an `editor`."""

    def __init__(self, opened: Callable[[Sequence[str]], Workspace]) -> None:
        self._opened, self._lock = opened, threading.Lock()
        self.editor: Editor | None = None
        self._unclear: UnclearField | None = None
        try:
            self.editor = Editor(opened(()))
        except UnclearField as error:
            self._unclear = error

    def choose(self, fields: Sequence[str]) -> None:
        with self._lock:
            if not fields:
                raise InputError("choose where the text is")
            if self.editor is None:
                self.editor = Editor(self._opened(fields))
                self.editor.start()

    def status(self) -> View:
        if self.editor:
            return self.editor.status()
        assert self._unclear
        unclear = self._unclear
        return {
            "tick": -1,
            "unclear": {"file": unclear.path, "kind": unclear.kind, "names": unclear.names},
        }
