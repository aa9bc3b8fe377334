"""The page's routes, on loopback and under a secret address."""

import logging
import secrets
import socket
import threading
from typing import Any

from flask import Blueprint, Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from segmenter.editor.editing import Editor
from segmenter.editor.glosses import GlossEditor
from segmenter.errors import InputError
from segmenter.project.ledger import Question

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def _given(name: str, kind: Any, item: type | None = None) -> Any:
    """A value of the request's body. `item` is the type of a list's items."""
    body = request.get_json()
    if not isinstance(body, dict) or not isinstance(value := body.get(name), kind):
        abort(400, f"the request lacks {name}")
    if item and not all(type(each) is item for each in value):
        abort(400, f"the request's {name} is not a list of {item.__name__}")
    return value


def _key() -> list[str]:
    return _given("key", list, str) or abort(400, "the request lacks key")


def _first(items: list[Any]) -> tuple[list[Any], int]:
    """As many as the page asks for, and the number of all."""
    return items[: _given("count", int)], len(items)


def _guard(app: Flask, port: int) -> None:
    host = f"127.0.0.1:{port}".removesuffix(":80")  # as browsers and Werkzeug write it

    @app.before_request
    def refuse_strangers() -> None:
        if request.host != host or request.origin not in (None, f"http://{host}"):
            abort(403, "this page answers only at the address that was printed")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(InputError)
    @app.errorhandler(OSError)
    @app.errorhandler(HTTPException)
    def explain(error: Exception) -> tuple[dict[str, Any], int]:
        if isinstance(error, HTTPException):
            return {"error": str(error.description)}, error.code or 500
        if isinstance(error, Question):
            return {"error": str(error), "details": error.details}, 409
        return {"error": getattr(error, "strerror", None) or str(error)}, 400


def _sentence_routes(page: Blueprint, editor: Editor) -> None:
    @page.post("/sentence")
    def sentence() -> dict[str, Any]:
        """That `row`, the one a `step` from it, or with an `order` the next to check."""
        row, step, order = (
            _given("row", int),
            _given("step", int | None),
            _given("order", str | None),
        )
        if order:
            row = editor.next_row(order == "doubt", row, _given("skipped", list, str))
        elif step:
            row = editor.neighbour(row, step)
        return {"sentence": None if row is None else editor.sentence(row)}

    @page.post("/accept")
    def accept() -> dict[str, Any]:
        row, seen = editor.row_of(_given("id", str)), _given("version", str)
        added = editor.accept(row, request.get_json(), seen, _given("revision", int))
        return {"added": added, "status": editor.status()}

    @page.post("/hints")
    def hints() -> dict[str, Any]:
        lines, halves = _given("lines", list, str), _given("halves", list, str)
        if not (isinstance(editor, GlossEditor) and len(lines) == len(halves) == 2):
            abort(400, "hints are for a word's morphemes and glosses")
        return editor.hints(lines[0], lines[1], _given("isGloss", bool), halves)

    @page.get("/recording")
    def recording() -> Response:
        own = editor.sentences[editor.row_of(request.args["id"])]
        return send_file(editor.workspace.recording(own) or abort(410, "it has no recording"))


def _lexicon_routes(page: Blueprint, editor: Editor) -> None:
    def proposed() -> tuple[list[str], str, list[str]]:
        return _key(), _given("text", str), _given("chosen", list, str)

    @page.post("/entries")
    def entries() -> dict[str, Any]:
        lexicon, _ = editor.lexicon()
        rows, total = _first(lexicon.search(_given("text", str), _given("byDoubt", bool)))
        return {"columns": lexicon.columns, "rows": rows, "total": total}

    @page.post("/entry")
    def entry() -> dict[str, Any]:
        lexicon, _ = editor.lexicon()
        lines, total = _first(lexicon.occurrences(_key()))
        return {"lines": lines, "total": total, "suggestions": lexicon.suggestions(_key())}

    @page.post("/preview")
    def preview() -> dict[str, Any]:
        lexicon, stamp = editor.lexicon()
        changed, note, options, *_ = lexicon.proposal(*proposed())
        lines, total = _first(changed)
        return {"lines": lines, "total": total, "note": note, "options": options, "stamp": stamp}

    @page.post("/apply")
    def apply() -> dict[str, Any]:
        added = editor.apply(*proposed(), _given("stamp", str))
        return {"added": added, "status": editor.status()}


def _record_routes(page: Blueprint, editor: Editor) -> None:
    @page.get("/status")
    def status() -> dict[str, Any]:
        return {"status": editor.status()}

    @page.post("/record")
    def record() -> dict[str, Any]:
        entries, total = _first(editor.record())
        return {"entries": entries, "total": total}

    @page.post("/change")
    def change() -> dict[str, Any]:
        editor.change(_given("takenBack", list, int), _given("redone", list, int))
        return {"status": editor.status()}


def _export_routes(page: Blueprint, editor: Editor) -> None:
    workspace, exporting = editor.workspace, threading.Lock()

    @page.get("/exports")
    def exports() -> dict[str, Any]:
        runs = [(run.name, str(run), names) for run, names in workspace.exports().items()]
        return {"runs": runs, "edited": workspace.edited_files()}

    @page.post("/export")
    def export() -> dict[str, Any]:
        with exporting:
            warnings = workspace.export(editor.work.knowledge)
        return exports() | {"warnings": warnings}

    @page.get("/file/<run>/<path:name>")
    def file(run: str, name: str) -> Response:
        for folder, names in workspace.exports().items():
            if folder.name == run and name in names:
                return send_file(folder / name, as_attachment=True)
        abort(410, "that export is gone")


def application(editor: Editor, port: int, root: str) -> Flask:
    app, page = Flask(__name__, static_url_path=root), Blueprint("page", __name__, url_prefix=root)
    app.config["MAX_CONTENT_LENGTH"] = 2**20
    _guard(app, port)
    page.add_url_rule("/", "index", lambda: app.send_static_file("index.html"))
    for add in _sentence_routes, _lexicon_routes, _record_routes, _export_routes:
        add(page, editor)
    app.register_blueprint(page)
    return app


def open_server(editor: Editor, port: int) -> tuple[BaseWSGIServer, str]:
    """The server and its address. Port 0 is any that is free."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its log would show the secret
    with socket.create_server(("127.0.0.1", port)) as listener:
        port, root = listener.getsockname()[1], f"/{secrets.token_urlsafe(16)}"
        app = application(editor, port, root)
        server = make_server("127.0.0.1", port, app, threaded=True, fd=listener.fileno())
    return server, f"http://127.0.0.1:{port}{root}/"
