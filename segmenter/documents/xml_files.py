"""XML that is parsed without entities, other files or the network, and written back whole."""

import codecs
import re
from collections import defaultdict, deque
from typing import Any

from lxml import etree

from segmenter.errors import InputError

Element = Any

_TAG = r"""<(?:[^<>"']|"[^"]*"|'[^']*')*>"""
# A comment, an element with nothing in it, a tag, or text.
_PIECE = re.compile(rf"<!--.*?-->|<\?.*?\?>|(?!</){_TAG}(?<!/>)</[^>]*>|{_TAG}|[^<]+", re.DOTALL)
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")


def parsed(data: bytes, path: str, root_tag: str, kind: str) -> Element:
    """libxml2 itself refuses deep nesting, and entities that blow up."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} is not {kind}, or is damaged: {error.msg[:150]}") from None
    declarations = root.getroottree().docinfo.internalDTD
    if (declarations is not None and declarations.entities()) or any(
        True for _ in root.iter(etree.Entity)
    ):
        raise InputError(f"{path} declares entities of its own, which {kind} never needs")
    if root.tag != root_tag:
        raise InputError(f"{path} is not {kind}: it begins with <{root.tag[:40]}>")
    return root


def text_of(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext(etree.Element))


def new(tag: str, attributes: dict[str, str] | None = None, text: str | None = None) -> Element:
    element = etree.Element(tag, attributes)
    set_text(element, text)
    return element


def set_text(element: Element, text: str | None) -> None:
    """XML has no way to write most control characters."""
    element[:] = []
    element.text = text and _NOT_XML.sub("\ufffd", text)


def _indent_step(root: Element) -> str:
    """As the file indents the first child of its root."""
    return (root.text or "").rpartition("\n")[2] if (root.text or "").isspace() else ""


def insert(parent: Element, child: Element, before: Element | None = None) -> None:
    """Indented like the rest, and without touching the rest."""
    ancestors = [parent, *parent.iterancestors()]
    step, depth = _indent_step(ancestors[-1]), len(ancestors)
    if step:
        etree.indent(child, step, level=depth)
        child.tail = "\n" + step * (depth if before is not None else depth - 1)
    if before is not None:
        before.addprevious(child)
        return
    last = next(parent.iterchildren(reversed=True), None)
    holder, part = (parent, "text") if last is None else (last, "tail")
    if step and not (getattr(holder, part) or "").strip():
        setattr(holder, part, "\n" + step * depth)
    parent.append(child)


def remove(child: Element) -> None:
    """What follows it stays indented as it was."""
    parent, previous = child.getparent(), child.getprevious()
    if previous is not None:
        previous.tail = child.tail
    elif child.getnext() is None:
        parent.text = None
    parent.remove(child)


def _pieces(text: str) -> list[str]:
    return _PIECE.findall(text)


def serialised(root: Element, original: bytes) -> bytes:
    """Each tag and text that the `original` file has too is spelled as it is there."""
    encoding = root.getroottree().docinfo.encoding or "UTF-8"
    if original.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16-le" if original.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    theirs = _pieces(original.decode(encoding, "surrogateescape"))
    first = next(k for k, each in enumerate(theirs) if re.match(r"<[^?!]", each))
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    before = _pieces(etree.tostring(etree.fromstring(original, parser), encoding="unicode"))
    end = first + len(before)
    is_parallel = end <= len(theirs) and theirs[end - 1].rstrip("> \t\r\n") == before[-1].rstrip(
        ">"
    )
    if not is_parallel:  # as with CDATA
        return bytes(etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True))
    spellings = defaultdict[str, deque[str]](deque)
    for ours, spelling in zip(before, theirs[first:end], strict=True):
        spellings[ours].append(spelling)
    line_end = "\r\n" if any("\r\n" in each for each in theirs[: first + 3]) else "\n"

    def respelled(piece: str) -> str:
        waiting = spellings.get(piece)
        if not waiting:
            return piece.replace("\n", line_end)
        return waiting.popleft() if len(waiting) > 1 else waiting[0]

    after = map(respelled, _pieces(etree.tostring(root, encoding="unicode")))
    return "".join([*theirs[:first], *after, *theirs[end:]]).encode(encoding, "xmlcharrefreplace")
