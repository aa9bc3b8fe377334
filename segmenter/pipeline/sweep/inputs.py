"""Keeping a sweep to one version of each input. Two would be ranked, or pooled, as if one."""

from pathlib import Path

from segmenter.errors import InputError
from segmenter.pipeline import console
from segmenter.pipeline.config import OPTION_GROUPS, Config
from segmenter.pipeline.planning import provenance
from segmenter.pipeline.run.run_file import Provenance

Source = tuple[str, ...]


def _source(key: str, config: Config) -> Source:
    """Equal for two jobs that read the same thing under this key."""
    named = key, str(config.flat().get(key))
    if key.startswith("data."):
        return *named, config.data.name, str(config.data.format)
    return named


class SweepInputs:
    def __init__(self, sweep: Path) -> None:
        self.sweep = sweep
        self._recorded: dict[Source, str] = {}
        self._present: dict[str, dict[str, str]] = {}  # so that a file is not hashed for each job

    def note(self, configs: list[Config], recorded: Provenance) -> None:
        """What a finished job read, under each of the names that it has had."""
        for config in configs:
            for key, digest in recorded.inputs.items():
                self._recorded.setdefault(_source(key, config), digest)

    def check(self, config: Config, has_begun: bool) -> None:
        if not self._recorded:
            return
        hashes = self._hashes(config)
        if has_begun:
            hashes = provenance.still_read(hashes)
        for key, digest in hashes.items():
            if self._recorded.get(_source(key, config), digest) != digest:
                raise InputError(
                    f"{provenance.described(key)} has changed since the jobs in "
                    f"{console.relative(self.sweep)} ran: put it back, or begin another sweep"
                )

    def _hashes(self, config: Config) -> dict[str, str]:
        classes = [config.argument(group, "_target_") for group in OPTION_GROUPS]
        sources = repr((config.data.name, config.data.format, config.paths(), classes))
        if sources not in self._present:
            self._present[sources] = provenance.input_hashes(config)
        return self._present[sources]
