"""From a project to a dictionary, a collection of texts, and examples for a paper."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from segmenter.documents.sentence import Sentence
from segmenter.errors import InputError, check_choice, warn
from segmenter.project.project import Project
from segmenter.publishing import latex, plain, web
from segmenter.publishing.about import FACTS, LATEX_STYLES, About
from segmenter.publishing.examples import examples_of, one_line
from segmenter.publishing.folder import Folder
from segmenter.publishing.publication import Published, meanings_in, write_all
from segmenter.storage import PathLike

STYLES = ("text", "word", *LATEX_STYLES)


def format_examples(
    sentences: Sentence | Iterable[Sentence], style: str = "text", *, guesses: bool = False
) -> str:
    """As `text`, for LaTeX's `gb4e` or `expex`, or for `word` as the HTML that it pastes."""
    check_choice("style", style, STYLES)
    listed = [sentences] if isinstance(sentences, Sentence) else list(sentences)
    examples = examples_of(listed, guesses)
    if style == "text":
        return plain.snippet(examples)
    if style == "word":
        return web.snippet_for_word(examples)
    return latex.snippet(examples, style)


def _names(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def remember(
    project: Project,
    leave_out: str | Iterable[str] = (),
    put_back: str | Iterable[str] = (),
    meanings: Mapping[str, str] | None = None,
    **facts: str,
) -> About:
    """Add to what the project remembers. A fact that is empty is forgotten."""
    for name, value in facts.items():
        check_choice("a fact", name, FACTS)
        if not isinstance(value, str):
            raise InputError(f"{name} must be text, not {value!r}")
    with project.statement() as statement:
        for name in _names(put_back):
            statement.put_back(name)
        for name in _names(leave_out):
            statement.leave_out(name)
        stated = dict(statement.facts)
        stated.update({name: one_line(value) for name, value in facts.items()})
        added = {label.upper(): one_line(text) for label, text in (meanings or {}).items()}
        stated["meanings"] = stated.get("meanings", {}) | added
        statement.facts = {name: value for name, value in stated.items() if value}
        return About(**statement.facts)


def _public_sentences(project: Project) -> list[Sentence]:
    """They are fetched first, so that none is newer than the list of those left out."""
    sentences = project.sentences
    with project.statement() as statement:
        left_out = statement.left_out()
    return [each for each in sentences if each.id not in left_out]


def _with_guesses(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Learnt from these alone, so that no gloss comes from what is left out."""
    from segmenter.api.glossing import Glosser  # it loads Numba
    from segmenter.api.unspaced import with_words

    filled = Glosser().fit(with_words(sentences)).result.sentences
    pairs = zip(sentences, filled, strict=True)
    return [replace(sentence, tokens=guessed.tokens) for sentence, guessed in pairs]


def _check_apart(project: Project, out: Path) -> None:
    folder = out.resolve()
    if folder.is_relative_to(project.store.parent.resolve()):
        raise InputError(f"{out} is where the project keeps your work: publish into another folder")
    for name in project.files:
        if (project.root / name).resolve().is_relative_to(folder):
            raise InputError(f"{out} holds your texts, such as {name}: publish into another folder")


def _warn_of(published: Published, about: About) -> None:
    if published.lacking:
        names = " and ".join(published.lacking)
        warn(f"{names} cannot be written without the extra publish: pip install '.[publish]'")
    for path in published.edited:
        warn(
            f"you have edited {path}, so it stays as it is, and still contains anything that you "
            "have left out since"
        )
    if unstated := [
        name for name in ("language", "authors", "licence") if not getattr(about, name)
    ]:
        warn(f"an archive will ask for what you have not stated yet: {', '.join(unstated)}")


def publish(
    project: Project | PathLike,
    out: PathLike,
    *,
    guesses: bool = False,
    leave_out: str | Iterable[str] = (),
    put_back: str | Iterable[str] = (),
    meanings: Mapping[str, str] | None = None,
    **facts: str,
) -> Published:
    """Write the dictionary, the texts, the abbreviations and CLDF into the folder `out`.

    >>> publish("texts/", "book/", language="Tsez", leave_out=["Ana"])  # doctest: +SKIP

    The project remembers all of the keywords but `guesses`.
    """
    if not isinstance(project, Project):
        project = Project(project)
    folder = Folder(Path(out).expanduser())
    _check_apart(project, folder.path)
    about = remember(
        project, leave_out, put_back, meanings_in(folder) | dict(meanings or {}), **facts
    )
    sentences = _public_sentences(project)
    if not sentences:
        raise InputError("there is no sentence to publish, or all of them are left out")
    if guesses:
        sentences = _with_guesses(sentences)
    published = write_all(folder, examples_of(sentences, guesses), about)
    with project.statement() as statement:
        statement.folder = str(folder.path.absolute())
    _warn_of(published, about)
    return published
