"""Segments, tags or glosses files or standard input with a saved model, to standard output."""

import json
import multiprocessing
import os
import signal
import sys
import threading
from argparse import Namespace
from collections import deque
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from typing import Any

import regex

from segmenter import Sentence, load
from segmenter.corpus.lines import ENCODING, check_separator
from segmenter.corpus.scripts import unspaced_share
from segmenter.corpus.streams import arriving_lines
from segmenter.corpus.text import Token
from segmenter.documents.interlinear import joined, record
from segmenter.documents.tagged import format_tagged
from segmenter.errors import InputError, warn
from segmenter.mcmc.checkpoint import STOP_SIGNALS
from segmenter.pipeline import console
from segmenter.pipeline.commands.arguments import Parser

# With this much text waiting, it is worth another process.
_BACKLOG = 200_000
_WORD = regex.compile(r"[^\s\x1c-\x1f\u200b]+")
# Of so many lines, the words are longer than this on average only if they are clauses.
_SAMPLE, _LONGEST_MEAN = 100, 8
_model = cache(load)


def _as_json(line: str, tokens: list[dict[str, object]]) -> str:
    return json.dumps({"text": line, "tokens": tokens}, ensure_ascii=False) + "\n"


def _between_spaces(lines: list[str]) -> list[list[Token]]:
    found = [[Token(match[0], *match.span()) for match in _WORD.finditer(line)] for line in lines]
    words = [token.text for tokens in found[:_SAMPLE] for token in tokens]
    if unspaced_share(words) > 0.5 and sum(map(len, words)) > _LONGEST_MEAN * len(words):
        warn(
            "these lines seem to have no spaces: segment first, with --cut SEGMENTER --then TAGGER"
        )
    return found


def _tagged(model: Any, lines: list[str], tokens: list[list[Token]], as_json: bool) -> str:
    sentences = [[token.text for token in in_line] for in_line in tokens]
    tags = model.viterbi(sentences)
    if not as_json:
        return "".join(map(format_tagged, sentences, tags))
    described = (
        [token._asdict() | {"tag": tag} for token, tag in zip(*pair, strict=True)]
        for pair in zip(tokens, tags, strict=True)
    )
    return "".join(map(_as_json, lines, described))


def _glossed(model: Any, lines: list[str], as_json: bool) -> str:
    """A tab parts a sentence from its translation."""
    found = model.analyse(
        [
            Sentence(text, translation=meaning or None)
            for text, _, meaning in (line.partition("\t") for line in lines)
        ]
    )
    if not as_json:
        return "".join(record(each.sentence) for each in found if each.alternatives)
    tokens = (
        [
            {
                "text": word.text,
                "alternatives": [
                    {
                        "morphemes": joined(own, "form"),
                        "glosses": joined(own, "gloss"),
                        "probability": p,
                    }
                    for own, p in ranked
                ],
            }
            for word, ranked in zip(each.sentence.all_tokens, each.alternatives, strict=True)
        ]
        for each in found
    )
    return "".join(map(_as_json, lines, tokens))


def _segmented(model: Any, lines: list[str], given: Namespace) -> str:
    if given.json:
        tokens = model.tokenize(lines, search=given.search)
        return "".join(map(_as_json, lines, ([each._asdict() for each in own] for own in tokens)))
    if given.search:
        separator = given.separator or model.output_separator
        found = model.tokenize(lines, search=True)
        return "".join(separator.join(each.text for each in tokens) + "\n" for tokens in found)
    return "\n".join([*model.segment(lines, given.separator, morphemes=given.morphemes), ""])


def _cut(given: Namespace, lines: list[str]) -> bytes:
    model = _model(given.model)
    if given.then:
        return _tagged(_model(given.then), lines, model.tokenize(lines), given.json).encode()
    if model.task == "tag":
        return _tagged(model, lines, _between_spaces(lines), given.json).encode()
    if model.task == "gloss":
        return _glossed(model, lines, given.json).encode()
    return _segmented(model, lines, given).encode()


def _follow_parent() -> None:
    """In a worker: end with the command, however that ends."""

    def wait() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _pool(jobs: int) -> ProcessPoolExecutor:
    # A forked worker has the model and its kernels already.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    return ProcessPoolExecutor(jobs, context, _follow_parent)


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _model_file(path: str) -> str:
    return os.path.join(path, "model.npz") if os.path.isdir(path) else path


def _parsed(arguments: list[str]) -> Namespace:
    parser = Parser("--cut", __doc__)
    parser.add_argument("model", type=_model_file, help="a model.npz, or the folder of its run")
    parser.add_argument("files", nargs="*", default=["-"], help="- is standard input")
    parser.add_argument("--then", type=_model_file, metavar="TAGGER", help="tags the words found")
    parser.add_argument("--search", action="store_true", help="adds likely words that overlap")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="JSON Lines, with offsets")
    form.add_argument("--morphemes", action="store_true", help="with - between morphemes")
    parser.add_argument("--separator", type=lambda text: text.replace(r"\t", "\t"))
    parser.add_argument("--encoding", default=ENCODING, help="of the input; the output is UTF-8")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="processes, at most")
    return parser.parse_intermixed_args(arguments)


def _check(given: Namespace) -> None:
    check_separator(given.separator)
    if given.jobs < 1:
        raise InputError("--jobs must be at least 1")
    tasks = [_model(path).task for path in (given.model, given.then) if path]
    if given.then and tasks != ["segment", "tag"]:
        raise InputError("--cut SEGMENTER --then TAGGER needs a segmenter first, and then a tagger")
    if tasks != ["segment"] and (given.separator or given.morphemes or given.search):
        raise InputError("--separator, --morphemes and --search need a segmenter, and no --then")
    if given.search and given.morphemes:
        raise InputError("--search gives words, and cannot be used with --morphemes")


def main(arguments: list[str]) -> None:
    given = _parsed(arguments)
    _model.cache_clear()
    _check(given)
    cut = partial(_cut, given)
    cut(["a"])  # loads the kernels, for the workers too
    # A filter has nothing to save, and an exception could be lost in the middle of a fork.
    for number in STOP_SIGNALS:
        signal.signal(number, lambda number, _: os._exit(128 + number))
    with ExitStack() as stack:
        stack.enter_context(console.plain_warnings(only_first=True))
        pool = cache(lambda: stack.enter_context(_pool(given.jobs)))
        pending = deque[Future[bytes]]()
        try:
            for name in given.files:
                for lines, more in arriving_lines(name, given.encoding):
                    shared = given.jobs > 1 and sum(map(len, lines)) > _BACKLOG
                    if shared:
                        pending.append(pool().submit(cut, lines))
                    while len(pending) > (2 * given.jobs if shared and more else 0):
                        _write(pending.popleft().result())
                    if not shared:
                        _write(cut(lines))
        except OSError as error:
            if error.filename or not console.is_closed(error):
                raise
            console.discard(sys.stdout)
            pending.clear()
        finally:
            while pending:
                _write(pending.popleft().result())
