"""The config with which `repeat` makes a recorded run again."""

from pathlib import Path
from tempfile import TemporaryDirectory

from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.config import Config, is_bookkeeping, key_of
from segmenter.pipeline.planning import provenance
from segmenter.pipeline.run.run_file import NAME, RunFile
from segmenter.pipeline.tracking import store


def _recorded(source: str, uri: str | None) -> RunFile:
    folder = Path(source).expanduser().absolute()
    if folder.is_dir():
        run = RunFile.read(folder)
        run.follow(folder)
        return run
    if uri is None:
        raise InputError(f"repeat={source} is no folder, and tracking.uri=null names no store")
    with TemporaryDirectory() as scratch:
        store.download(uri, source.removeprefix("runs:/"), NAME, scratch)
        return RunFile.read(Path(scratch))


def repeated(given: Config, overrides: list[str]) -> RunFile:
    """The recorded run, tracked as `given` says. Its input files may be named anew."""
    recorded = _recorded(str(given.repeat), given.tracking.uri)
    named = [key_of(override) for override in overrides]
    for key in named:
        if not is_bookkeeping(key) and key not in recorded.config.paths():
            raise InputError(f"a run is repeated with its own config: leave out {key}")
    values = given.flat()
    config = recorded.config.changed({key: values[key] for key in named})
    config.tracking = given.tracking
    present = provenance.of(config)
    for key in provenance.changed_inputs(recorded.provenance, present.inputs):
        raise InputError(f"{key} is not the data that the run had: name that with {key}=FILE")
    for name, then in recorded.provenance.versions.items():
        now = present.versions.get(name)
        if now != then:
            console.warn(f"the run had {name} {then}, and this is {now}: results may differ")
    commit = recorded.provenance.commit
    if commit and present.commit and commit != present.commit:
        console.warn(f"the run was made at commit {commit[:12]}: results may differ")
    kept = [text for text in recorded.overrides if not is_bookkeeping(key_of(text))]
    return RunFile(config, recorded.choices, kept + overrides, None)
