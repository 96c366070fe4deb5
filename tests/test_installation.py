"""The R that answers is the one that was asked for, or none does."""

import sys
from pathlib import Path

import pytest

from r_projects import install, record, write
from rparity_fixtures import CouldNotCheck
from rparity_reference.installation import find_r_home, r_environment

pytestmark = pytest.mark.usefixtures("project")


def copy_of_r(version):
    """Return an R_HOME that is made of links to the true one, but whose base package gives `version`."""
    true, home = find_r_home(), Path("other-r").resolve()
    for folder, own in [("", "library"), ("library", "base"), ("library/base", "DESCRIPTION")]:
        (home / folder).mkdir()
        for entry in (true / folder).iterdir():
            if entry.name != own:
                (home / folder / entry.name).symlink_to(entry)
    write({home / "library/base/DESCRIPTION": f"Package: base\nVersion: {version}\n"})
    return home


@pytest.mark.needs("R")
def test_an_r_of_another_version_than_the_one_that_runs_is_refused(rparity, monkeypatch):
    write("f <- function(actual, predicted) mean(abs(actual - predicted))")
    monkeypatch.setenv("R_HOME", str(copy_of_r("4.4.1")))
    ran = rparity("verify errmetrics.r.metrics:mae --against s.R:f --live")
    assert ran.status == 2
    assert "R 4.4.1 in" in ran.text
    assert "in its place" in ran.text
    assert not Path("parity").exists()


@pytest.mark.needs("R")
@pytest.mark.skipif(sys.platform != "linux", reason="It stands in for libR.so with another library.")
@pytest.mark.parametrize(("mode", "said"), [("API", "linked to another R"), ("ABI", "too old for this rpy2")])
def test_an_r_whose_library_rpy2_cannot_run_is_refused(monkeypatch, mode, said):
    """Any library that lacks R's newer symbols is, to rpy2, like an old R."""
    library = next(Path("/").glob("lib/*/libm.so.6"))
    write(
        {
            "s.R": "f <- sqrt",
            "old/bin/R": "",
            "old/library/base/DESCRIPTION": "Version: 4.2.2\n",
            "old/lib/libR.so": library.read_bytes(),
        }
    )
    monkeypatch.setenv("R_HOME", str(Path("old").resolve()))
    monkeypatch.setenv("RPY2_CFFI_MODE", mode)
    with pytest.raises(CouldNotCheck, match=rf"R 4\.2\.2 in .*old cannot be used: .*{said}"):
        record()


@pytest.mark.parametrize("program", ["bin/R.exe", "bin/x64/R.exe", "bin/R"])
def test_r_is_found_as_each_system_lays_it_out(project, monkeypatch, program):
    write({program: ""})
    monkeypatch.setenv("R_HOME", str(project))
    assert r_environment(find_r_home(), "scratch", None)["PATH"].startswith(str((project / program).parent))
    write({program: None})
    with pytest.raises(CouldNotCheck, match="holds no R"):
        find_r_home()


@pytest.mark.needs("R")
def test_a_library_that_the_profile_or_renviron_names_is_used(project):
    install("team", "1.0", "g <- function(x) 7", "renv/library")
    write({"s.R": "f <- function(x) team::g(x)", ".Renviron": f"R_LIBS_USER={project}/renv/library\n"})
    assert record()[0] == 7
    activate = "local({ lapply(list.files(pattern = '[.]R$'), readLines); .libPaths('renv/library') })"
    write({".Renviron": None, ".Rprofile": "source('renv/activate.R')\n", "renv/activate.R": activate})
    number, header = record()
    assert (number, list(header.uses.files)) == (7, [".Rprofile"])
    assert header.uses.packages["team"].library == "<project>/renv/library"
