"""The folder that is published into. It remembers what we wrote, to tell that from the user's."""

import hashlib
import json
import shutil
from itertools import count
from pathlib import Path

from segmenter import storage
from segmenter.documents.folders import PUBLISHED
from segmenter.errors import InputError

VERSION = 1


def _digest(path: Path) -> str:
    """Of a file, or of all that a folder holds but what a file manager hides there."""
    digest = hashlib.sha256()
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file() and file.name not in (".DS_Store", "Thumbs.db"):
            digest.update(file.relative_to(path).as_posix().encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self._record = path, path / PUBLISHED
        self._digests: dict[str, list[str]] = {}
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file: name a folder to publish into")
        if self._record.exists():
            self._read()

    def _read(self) -> None:
        try:
            stored = json.loads(self._record.read_text("utf-8"))
            is_newer, self._digests = stored["version"] > VERSION, dict(stored["digests"])
        except (ValueError, LookupError, TypeError):
            raise InputError(
                f"{self._record} is damaged: delete it, and all files there count as yours"
            ) from None
        if is_newer:
            raise InputError(f"{self._record} is from a newer release: upgrade segmenter")

    def _keep(self) -> None:
        with storage.replacing(self._record) as partial:
            partial.write_text(json.dumps({"version": VERSION, "digests": self._digests}), "utf-8")

    def create(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        self._keep()

    def is_users(self, path: Path) -> bool:
        """Whether it is there, and is not as we wrote it."""
        if path.is_symlink():
            return True
        return path.exists() and _digest(path) not in self._digests.get(path.name, ())

    def _place(self, name: str, number: int) -> Path:
        path = self.path / name
        return path if number == 1 else path.with_stem(f"{path.stem}-{number}")

    def places(self, name: str) -> list[Path]:
        """Those of that name that exist: `texts.tex`, and then any such as `texts-2.tex`."""
        first = self.path / name
        numbered = self.path.glob(f"{first.stem}-*{first.suffix}")
        later = (path for path in numbered if path.stem.removeprefix(f"{first.stem}-").isdecimal())
        return [path for path in (first, *sorted(later)) if path.exists()]

    def put(self, written: Path) -> Path:
        """Move it in, under the first of its names that is not taken by something of the user's."""
        places = (self._place(written.name, number) for number in count(1))
        place, digest = next(path for path in places if not self.is_users(path)), _digest(written)
        storage.check_closed([place, *place.glob("*")])
        # Both count as ours meanwhile, in case we are stopped between the two steps.
        self._digests[place.name] = [*self._digests.get(place.name, ()), digest]
        self._keep()
        if place.is_dir():
            _remove(place)
        written.replace(place)
        self._digests[place.name] = [digest]
        self._keep()
        return place

    def clear(self, name: str, but: Path | None) -> None:
        """Remove our earlier versions, which may hold what has been left out since."""
        for path in self.places(name):
            if path != but and not self.is_users(path):
                _remove(path)
