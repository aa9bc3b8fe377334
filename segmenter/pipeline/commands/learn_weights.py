"""Trains the networks of model=cues on a folder of .txt files that have spaces between words."""

from pathlib import Path

from segmenter import learn_weights, read_lines
from segmenter.api.weights import DISGUISES
from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.commands.arguments import Parser


def main(arguments: list[str]) -> None:
    parser = Parser("--learn-weights", __doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("weights", type=Path, help="the file to write")
    parser.add_argument("--disguises", type=int, default=DISGUISES, help="versions of the texts")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args(arguments)
    texts = [read_lines(path) for path in sorted(given.folder.glob("*.txt"))]
    if not texts:
        raise InputError(f"{given.folder} is not a folder with .txt files")
    progress = console.Progress(None)
    learn_weights(
        texts, given.weights, disguises=given.disguises, seed=given.seed, progress=progress.show
    )
    progress.close()
    console.say(f"Use them with: {console.override('model.weights', given.weights)}")
