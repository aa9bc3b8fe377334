"""Routes, and the values that a request gives them."""

from collections.abc import Callable
from typing import Any, TypeVar

from segmenter.editor.editor import Editor
from segmenter.editor.showing import View
from segmenter.errors import InputError

_Item = TypeVar("_Item")


class Request:
    def __init__(self, body: object) -> None:
        self._body = body if isinstance(body, dict) else {}

    def get(self, name: str, kind: Any) -> Any:
        if not isinstance(value := self._body.get(name), kind):
            raise InputError(f"the request lacks {name}")
        return value

    def list_of(self, name: str, kind: type[_Item]) -> list[_Item]:
        values: list[_Item] = self.get(name, list)
        if not all(isinstance(each, kind) for each in values):
            raise InputError(f"the request's {name} is not a list of {kind.__name__}")
        return values

    def first_of(self, items: list[_Item]) -> list[_Item]:
        """As many as it asks for."""
        return items[: max(self.get("count", int), 0)]

    def has_agreed_to(self, question: str) -> bool:
        return question in (self.get("agreed", list | None) or ())


Route = Callable[[Editor, Request], View]
