"""Examples as plain text, aligned for a font of fixed width."""

from collections.abc import Iterator, Sequence

from segmenter.publishing.examples import LEGEND, Example
from segmenter.publishing.wrapping import cells_of, lines_of, places_of, text_of

_ROOM, _GAP = 72, 2
# It keeps neighbouring right-to-left words in the order of their glosses.
_LEFT_TO_RIGHT_MARK = "\u200e"


def _width(text: str) -> int:
    return sum(map(places_of, text))


def _lines(example: Example) -> Iterator[str]:
    if not example.columns:
        yield example.text
    mark = _LEFT_TO_RIGHT_MARK if example.is_right_to_left else ""
    for number, line in enumerate(lines_of(example, _width, _GAP, _ROOM)):
        if number:
            yield ""
        columns, widths = zip(*line, strict=True)
        for row in cells_of(example, columns):
            cells = zip(map(text_of, row), widths, strict=True)
            padded = (mark + text + " " * (int(width) - _width(text)) for text, width in cells)
            yield "".join(padded).rstrip()
    translation = f"‘{example.translation}’ " if example.translation else ""
    yield f"{translation}({example.source})"


def snippet(examples: Sequence[Example]) -> str:
    blocks = ["\n".join(_lines(each)) for each in examples]
    if any(each.has_marks for each in examples):
        blocks.append(LEGEND)
    return "\n\n".join(blocks) + "\n"
