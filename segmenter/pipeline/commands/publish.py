"""Makes a dictionary, interlinear texts, a list of abbreviations and CLDF of your checked work."""

from pathlib import Path

from segmenter.api.publishing import publish
from segmenter.pipeline import console
from segmenter.pipeline.commands.arguments import Parser
from segmenter.pipeline.commands.project import is_reading_key, reading_keys
from segmenter.project.project import Project
from segmenter.publishing.about import FACTS
from segmenter.publishing.publication import ABBREVIATIONS

_SHOWN = 12  # labels


def _parser() -> Parser:
    parser = Parser("--publish", __doc__)
    parser.add_argument("path", type=Path, help="a file or folder of texts, or a run's folder")
    parser.add_argument("out", type=Path, help="the folder to write into")
    parser.add_argument("--guesses", action="store_true", help="fill the gaps, with marks")
    remembered = parser.add_argument_group("what the project remembers")
    for name, hint in FACTS.items():
        remembered.add_argument(f"--{name.replace('_', '-')}", metavar="TEXT", help=hint)
    for option, hint in (
        ("--leave-out", "a speaker, a file, a folder, or references such as t08.*"),
        ("--put-back", "what was left out"),
    ):
        remembered.add_argument(option, metavar="NAME", action="append", default=[], help=hint)
    return parser


def main(arguments: list[str]) -> None:
    keys = list(filter(is_reading_key, arguments))
    given = _parser().parse_intermixed_args([each for each in arguments if each not in keys])
    facts = {name: value for name in FACTS if (value := getattr(given, name)) is not None}
    choices = {name: getattr(given, name) for name in ("guesses", "leave_out", "put_back")}
    with console.plain_warnings():
        project = Project(given.path, **reading_keys(keys))
        published = publish(project, given.out, **choices, **facts)
    console.say(f"Sentences: {published.sentences:,}. Entries: {published.entries:,}.")
    with project.statement() as statement:
        for name, count in statement.counts.items():
            console.say(f"Left out: {name} ({count:,})")
    for path in published.files:
        console.say(f"  {console.relative(path)}")
    if labels := published.unexplained:
        some = ", ".join(labels[:_SHOWN]) + (", …" if len(labels) > _SHOWN else "")
        console.say(f"Labels with no meaning: {some}. Fill in {ABBREVIATIONS}, and publish again.")
