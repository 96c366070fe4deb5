"""Small R projects, for the tests of loading and staleness."""

import subprocess
from pathlib import Path

import msgspec

from rparity.oracles.sources import current_header
from rparity_fixtures import RValue
from rparity_reference.installation import find_r_home
from rparity_reference.recording import Header
from rparity_reference.session import RFunction, RSession

F = RFunction("f", script=Path("s.R"))

# What the ports in the tables of faults start with.
PRELUDE = """
import numpy as np

def vector(x):
    return np.asarray(x, float).ravel()

def vectors(*given):
    arrays = list(map(vector, given))
    if len({len(x) for x in arrays}) > 1:
        raise ValueError("lengths")
    return arrays

def complete(*given):
    arrays = vectors(*given)
    if not len(arrays[0]) or np.isnan(arrays).any():
        raise ValueError("gaps")
    return arrays
"""


def write(files):
    """Write each file, or remove it if its text is None. A bare text is that of s.R."""
    for name, text in ({"s.R": files} if isinstance(files, str) else files).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            Path(name).unlink()
        else:
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def answer(session, function=F):
    """Return the number that the function gives for 2."""
    [outcome] = session.answer(function, [{"x": RValue.of([2.0])}])
    assert outcome.error is None
    [number] = outcome.value.values
    return number


def record(function=F, **settings):
    """Return the answer, and the header as it would come back from a file."""
    with RSession(project=Path(), **settings) as session:
        number = answer(session, function)
        header = current_header(session, function, Path.cwd())
    return number, msgspec.json.decode(msgspec.json.encode(header), type=Header)


def run_r(*arguments, program="Rscript", folder=None):
    command = [find_r_home() / "bin" / program, *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def install(name, version, code, library="library"):
    """Install a package that exports all that `code` defines."""
    description = f"Package: {name}\nVersion: {version}\nTitle: T\nDescription: D.\nLicense: MIT\n"
    files = {"DESCRIPTION": description, "NAMESPACE": 'exportPattern("^[a-z]")\n', "R/code.R": code}
    write({f"sources/{name}/{file}": text for file, text in files.items()})
    Path(library).mkdir(parents=True, exist_ok=True)
    run_r("CMD", "INSTALL", "--no-test-load", "--no-docs", "-l", library, f"sources/{name}", program="R")
    return Path(library)
