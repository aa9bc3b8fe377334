import pytest

from tests.project import texts

QUIETLY = "report=false", "tracking.uri=null"
in_every_format = pytest.mark.parametrize("suffix", list(texts.WRITERS))


@pytest.fixture
def suffix():
    return ".toolbox"


@pytest.fixture
def path(cli, suffix):
    """The story, in a folder of texts."""
    return texts.write(cli.folder / "texts" / f"a{suffix}", texts.story())


@pytest.fixture
def gloss(cli, suffix):
    """Runs the glosser on a path, into the folder `name`."""

    def run(path, name, *keys):
        reading = [f"data.{key}={value}" for key, value in texts.keys_for(suffix).items()]
        command = "model=glosser", "data=file", f"data.path={path}", *reading, *keys
        return cli(*command, *QUIETLY, f"hydra.run.dir={name}")

    return run
