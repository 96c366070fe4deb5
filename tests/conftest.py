import shlex
import shutil
from typing import NamedTuple

import pytest
from hypothesis import settings

from rparity import cli

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


class Ran(NamedTuple):
    status: int
    output: str

    @property
    def text(self):
        """The output with its line wrapping undone."""
        return " ".join(self.output.split())


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty folder of a user's, as the working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def rparity(project, capsys):
    """Run a command line in this process."""

    def run(command):
        try:
            status = cli.run(shlex.split(command))
        except SystemExit as stop:
            status = stop.code
        output = "".join(capsys.readouterr())
        assert "Traceback" not in output, output
        return Ran(status, output)

    return run


@pytest.fixture
def without_r(monkeypatch, tmp_path):
    """Return a function that makes any later use of R fail."""
    return lambda: monkeypatch.setenv("R_HOME", str(tmp_path / "no-r-here"))


@pytest.fixture
def recordings(project):
    """A copy of the shipped recordings, to tamper with."""
    from rparity_reference.recording import SHIPPED  # It needs msgspec, which the tests on Windows lack.

    return shutil.copytree(SHIPPED, project / "recordings")
