"""An ELAN file's links to its recordings. ELAN tries the absolute one, and then the relative."""

from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from segmenter.documents.xml_files import Element

_LINKS = {"MEDIA_DESCRIPTOR": "MEDIA_URL", "LINKED_FILE_DESCRIPTOR": "LINK_URL"}


def _relative_link(descriptor: Element) -> str | None:
    key = _LINKS[descriptor.tag]
    link: str = descriptor.get(f"RELATIVE_{key}") or descriptor.get(key, "")
    if link.startswith(("file:/.", "file:.")):
        link = link.removeprefix("file:").lstrip("/")
    return link if link and ":" not in link and not link.startswith("/") else None


def places_of(descriptor: Element, folder: Path) -> list[Path]:
    """Where the linked file may be, the likeliest first, for an ELAN file in that folder."""
    address = descriptor.get(_LINKS[descriptor.tag], "")
    links = _relative_link(descriptor), unquote(address).rpartition("/")[2]
    places = [folder / link for link in links if link]
    if address.startswith("file:///"):
        places.append(Path(url2pathname(urlsplit(address).path)))
    return places


def origin_of(descriptor: Element) -> float:
    """The second of the recording at which the file's times begin."""
    milliseconds = descriptor.get("TIME_ORIGIN", "")
    return int(milliseconds) / 1000 if milliseconds.removeprefix("-").isdecimal() else 0


def link_from_anywhere(root: Element, folder: Path) -> None:
    """For a copy of a file in that folder. The relative links stay, and so still hold if the copy
    is moved over its original."""
    for descriptor in root.iter(*_LINKS):
        if found := [each for each in places_of(descriptor, folder) if each.is_file()]:
            descriptor.set(_LINKS[descriptor.tag], unquote(found[0].resolve().as_uri()))
