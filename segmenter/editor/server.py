"""The page's server, on loopback and under a secret address."""

import io
import logging
import mimetypes
import secrets
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from flask import Blueprint, Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from segmenter.editor.editor import Editor
from segmenter.editor.opening import Opening
from segmenter.editor.recordings import READY
from segmenter.editor.routes import files, history, lexicon, lists, publishing, sentences
from segmenter.editor.routes.asking import Request
from segmenter.editor.showing import View
from segmenter.errors import InputError
from segmenter.project.ledger import Question

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# Windows takes these from its registry, where other programs change them.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
_VIEWS = sentences, lexicon, lists, history, files, publishing
_ROUTES = {name: route for view in _VIEWS for name, route in view.ROUTES.items()}
_REMEMBERED = 200  # answers


class _Once:
    """A request that comes again, with the same `ticket`, gets the answer that it got before."""

    def __init__(self) -> None:
        self._answers: dict[str, Future[View]] = {}
        self._lock = threading.Lock()

    def answer(self, ticket: str | None, work: Callable[[], View]) -> View:
        if ticket is None:
            return work()
        with self._lock:
            is_new = ticket not in self._answers
            future = self._answers.setdefault(ticket, Future())
            if len(self._answers) > _REMEMBERED:
                del self._answers[next(iter(self._answers))]
        if is_new:
            try:
                future.set_result(work())
            except Exception as error:  # raised just below, and again for each repeat
                future.set_exception(error)
        return future.result()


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
            return {"error": str(error), **error.details}, 409
        return {"error": getattr(error, "strerror", None) or str(error)}, 400


def _add_routes(page: Blueprint, opening: Opening) -> None:
    once = _Once()

    def editor() -> Editor:
        return opening.editor or abort(409, "the project is not open yet")

    @page.post("/status")
    def status() -> View:
        if opening.editor:
            opening.editor.follow()
        return {"status": opening.status()}

    @page.post("/fields")
    def fields() -> View:
        opening.choose(Request(request.get_json()).list_of("names", str))
        return {"status": opening.status()}

    @page.post("/<name>")
    def answer(name: str) -> View:
        route, given = _ROUTES.get(name) or abort(404), Request(request.get_json())
        found = once.answer(given.get("ticket", str | None), lambda: route(editor(), given))
        return found | {"status": opening.status()}

    @page.get("/recording")
    def recording() -> Response:
        found = editor().recording(request.args["id"])
        if found is None or found.state != READY:
            abort(410, "it has no recording that may be played")
        return send_file(found.path)

    @page.get("/marked.csv")
    def table() -> Response:
        data = io.BytesIO(files.marked_table(editor()))
        return send_file(data, "text/csv", as_attachment=True, download_name="marked.csv")

    @page.get("/file/<run>/<path:name>")
    def file(run: str, name: str) -> Response:
        for folder, names in editor().workspace.exports().items():
            if folder.name == run and name in names:
                return send_file(folder / name, as_attachment=True)
        abort(410, "that export is gone")


def application(opening: Opening, port: int, root: str) -> Flask:
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    app, page = Flask(__name__, static_url_path=root), Blueprint("page", __name__, url_prefix=root)
    app.config["MAX_CONTENT_LENGTH"] = 2**21
    _guard(app, port)
    page.add_url_rule("/", "index", lambda: app.send_static_file("index.html"))
    _add_routes(page, opening)
    app.register_blueprint(page)
    return app


def open_server(opening: Opening, port: int) -> tuple[BaseWSGIServer, str]:
    """The server and its address. Port 0 is any that is free."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its log would show the secret
    with socket.create_server(("127.0.0.1", port)) as listener:
        port, root = listener.getsockname()[1], f"/{secrets.token_urlsafe(16)}"
        app = application(opening, port, root)
        server = make_server("127.0.0.1", port, app, threaded=True, fd=listener.fileno())
    return server, f"http://127.0.0.1:{port}{root}/"
