"""Starting where another run ended."""

import json
import os
from collections import defaultdict, deque
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from segmenter.arrays import Array
from segmenter.corpus.alignment import bare
from segmenter.corpus.corpus import FREE
from segmenter.corpus.lines import read_lines
from segmenter.corpus.rules import TextRules
from segmenter.errors import InputError, warn
from segmenter.segmentation.bayes.starts.inits import Init, RandomInit, StartContext


@dataclass(frozen=True)
class RunInit(Init):
    """The segmentation in the folder of a finished run, by any model, of the same text.

    Sentences are matched by their letters, so the text may be in another order or have grown.
    """

    path: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.path, str | os.PathLike):
            raise InputError("init=run needs init.path=RUN, the folder of a finished run")
        object.__setattr__(self, "path", os.fspath(self.path))

    def _read(self) -> tuple[str, list[tuple[str, str]]]:
        """The run's separator, and each of its lines with its bits."""
        folder = Path(str(self.path))
        try:
            config = json.loads((folder / "run.json").read_text("utf-8"))["config"]
            spaces = "symbol" if config["data"]["spaces"] == "symbol" else "fixed"
            separator = config["separator"] or TextRules(spaces).separator
            lines = [line for line in read_lines(folder / "segmented.txt") if line.strip()]
            bits = [line.strip() for line in read_lines(folder / "boundaries.txt") if line.strip()]
            return separator, list(zip(lines, bits, strict=True))
        except (OSError, ValueError, LookupError, TypeError):
            raise InputError(
                f"init.path={folder} is not the folder of a finished run that segmented a text, "
                "with its segmented.txt and boundaries.txt as it wrote them"
            ) from None

    def __call__(self, context: StartContext, rng: np.random.Generator) -> Array:
        separator, lines = self._read()

        def letters(line: str) -> str:
            return bare(line.replace(separator, ""))

        # Twins take their own bits in turn.
        found = defaultdict[tuple[str, int], deque[str]](deque)
        for line, digits in lines:
            found[letters(line), len(digits)].append(digits)
        corpus, bits = context.corpus, RandomInit()(context, rng)
        wanted = missing = 0
        for start, end in pairwise(corpus.offsets.tolist()):
            if not (corpus.constraints[start:end] == FREE).any():
                continue
            wanted += 1
            twins = found.get((letters(corpus.spell(start, end)), end - start))
            if twins:
                bits[start:end] = [digit == "1" for digit in twins[0]]
                twins.rotate(-1)
            else:
                missing += 1
        if 2 * missing > wanted:
            raise InputError(
                f"init.path={self.path} lacks {missing:,} of the {wanted:,} sentences: it is a run "
                "on another text, or in other units"
            )
        if missing:
            warn(f"init.path={self.path} lacks {missing:,} sentences, which start at random")
        return bits
