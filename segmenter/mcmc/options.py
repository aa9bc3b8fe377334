"""The parts that a sampler is configured from."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar


@dataclass(frozen=True)
class Option:
    """A few validated settings: one class, and one YAML file, for each choice in a group."""

    ignores: ClassVar[tuple[str, ...]] = ()  # the keys and groups that it leaves without effect
    _classes: ClassVar[dict[str, type["Option"]]] = {}

    def __init_subclass__(cls) -> None:
        Option._classes[cls.__name__] = cls

    def describe(self) -> dict[str, Any]:
        return {"class": type(self).__name__, **asdict(self)}

    @staticmethod
    def rebuild(description: dict[str, Any]) -> Any:
        """The inverse of `describe`, or None for a class that this program has not defined."""
        settings = dict(description)
        cls = Option._classes.get(settings.pop("class"))
        return cls(**settings) if cls else None
