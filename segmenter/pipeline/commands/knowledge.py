"""Lists what a run has been told, and the work of its project. The numbers are for
supervision.take_back and supervision.redo."""

from pathlib import Path

from segmenter.pipeline import console
from segmenter.pipeline.commands.arguments import Parser
from segmenter.pipeline.data.inputs import Inputs
from segmenter.pipeline.run.revising import revisable
from segmenter.pipeline.tasks.supervision import Teacher


def main(arguments: list[str]) -> None:
    parser = Parser("--knowledge", __doc__)
    parser.add_argument("run", type=Path, help="the run's folder")
    run = revisable(parser.parse_args(arguments).run.resolve())
    with console.plain_warnings():
        inputs = Inputs(run.config) if Inputs.are_named(run.config) else None
        sentences = [each.sentence for each in inputs.examples()] if inputs else []
        teacher = Teacher(run.config, str(run.task), inputs, sentences)
        _, record = teacher.inherited()
        known = teacher.with_config(teacher.with_project(record))
    console.say(str(known) or "It has been told nothing.")
