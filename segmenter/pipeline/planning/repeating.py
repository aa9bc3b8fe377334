"""The config with which `repeat` makes a recorded run again."""

from pathlib import Path
from tempfile import TemporaryDirectory

from segmenter.errors import InputError
from segmenter.pipeline import console, settings
from segmenter.pipeline.config import Config, is_bookkeeping, key_of
from segmenter.pipeline.planning import provenance
from segmenter.pipeline.run.files import SNAPSHOT
from segmenter.pipeline.run.run_file import NAME, Provenance, RunFile, is_sweep
from segmenter.pipeline.tracking import store


def _recorded(source: str, uri: str | None) -> RunFile:
    folder = Path(source).expanduser().absolute()
    if is_sweep(folder):
        raise InputError(f"{source} is a sweep: repeat takes the folder of one of its jobs")
    if folder.is_dir():
        run = RunFile.read(folder)
        run.follow(folder)
        return run
    if uri is None:
        raise InputError(f"repeat={source} is no folder, and tracking.uri=null names no store")
    with TemporaryDirectory() as scratch:
        store.download(uri, source.removeprefix("runs:/"), NAME, scratch)
        return RunFile.read(Path(scratch))


def _compare(then: Provenance, now: Provenance) -> None:
    """Other data is refused, and other code is pointed out."""
    for key in provenance.changed_inputs(then, now.inputs):
        if provenance.is_code(key):
            console.warn(f"{provenance.described(key)} has changed: results may differ")
        else:
            raise InputError(f"{key} is not the data that the run had: name that with {key}=FILE")
    for name, version in then.versions.items():
        present = now.versions.get(name)
        if present != version:
            console.warn(f"the run had {name} {version}, and this is {present}: results may differ")
    if then.commit and now.commit and then.commit != now.commit:
        console.warn(f"the run was made at commit {then.commit[:12]}: results may differ")


def _counting_from(first_voter: int, config: Config) -> Config:
    """A run that changed its length may have counted other samples than its config says."""
    decode = settings.option(config, "decode")
    if decode.counted(config.iterations).start == first_voter:
        return config
    if config.argument("decode", "burn_in") is not None:
        return config.changed({"decode.burn_in": first_voter - 1})
    console.warn(
        f"the run counted its samples from iteration {first_voter}, since its length was changed: "
        "the chain will be the same, but not its probabilities"
    )
    return config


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
    config.repeat = str(Path(str(given.repeat)).expanduser().absolute())
    if SNAPSHOT in recorded.files and not Path(config.repeat, SNAPSHOT).exists():
        raise InputError(f"the run read a project's work: repeat needs its folder, with {SNAPSHOT}")
    _compare(recorded.provenance, provenance.of(config))
    if recorded.first_voter is not None:
        config = _counting_from(recorded.first_voter, config)
    kept = [text for text in recorded.overrides if not is_bookkeeping(key_of(text))]
    return RunFile(config, recorded.choices, kept + overrides, None)
