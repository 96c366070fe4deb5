"""Which R answers, and the environment that it starts in."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from rparity_fixtures import CouldNotCheck

WITHOUT_R = "or run without --live to use recordings"
_SECONDS_TO_ANSWER = 30.0
_PROGRAMS = ("bin/x64/R.exe", "bin/R.exe", "bin/R")
_FOLDER_SETTING = re.compile(r"^(R_(?:SHARE|INCLUDE|DOC)_DIR)=\"?([^\"$\n]+)\"?$", re.MULTILINE)


def r_program(home: Path) -> Path | None:
    return next((home / name for name in _PROGRAMS if (home / name).is_file()), None)


def find_r_home() -> Path:
    """Return R_HOME if set, else the R of this Python environment, else the R on PATH."""
    if home := os.environ.get("R_HOME"):
        if not r_program(Path(home)):
            raise CouldNotCheck(f"R_HOME is {home}, which holds no R. Correct or unset it, {WITHOUT_R}.")
        return Path(home)
    if r_program(own := Path(sys.prefix, "lib", "R")):
        return own
    if not (program := shutil.which("R")):
        raise CouldNotCheck(f"R was not found. Install it, or set R_HOME, {WITHOUT_R}.")
    try:
        answer = subprocess.run(
            [program, "RHOME"], capture_output=True, text=True, timeout=_SECONDS_TO_ANSWER
        )
        return Path(answer.stdout.splitlines()[-1])
    except (OSError, subprocess.TimeoutExpired, IndexError):
        raise CouldNotCheck(f"`{program} RHOME` gave no answer. Set R_HOME, {WITHOUT_R}.") from None


def installed_version(library: Path, package: str) -> str | None:
    """Return the version of a package in a library, without R."""
    try:
        description = (library / package / "DESCRIPTION").read_text("latin-1")
    except OSError:
        return None
    found = re.search(r"^Version:\s*(\S+)", description, re.MULTILINE)
    return found[1] if found else None


def start_up_file(name: str, folder: Path, project: Path) -> Path | None:
    """Return the project's .Rprofile or .Renviron that is nearest to `folder`. The home folder's stay out."""
    homes = {Path.home().resolve(), Path(os.environ.get("R_USER") or Path.home()).resolve()}
    inside = [place for place in (folder, *folder.parents) if place.is_relative_to(project)] or [project]
    return next((place / name for place in inside if place not in homes and (place / name).is_file()), None)


def r_environment(home: Path, scratch: str, renviron: Path | None) -> dict[str, str]:
    """Return the variables that R starts with: a fixed locale, and no start-up file but `renviron`."""
    program = r_program(home) or home / "bin" / "R"
    launcher = "" if program.suffix == ".exe" else program.read_text(errors="replace")
    return {
        **os.environ,
        **dict(_FOLDER_SETTING.findall(launcher)),  # The shell script that starts R would have set these.
        **dict.fromkeys(("R_PROFILE", "R_PROFILE_USER", "R_ENVIRON"), os.devnull),
        "R_ENVIRON_USER": str(renviron or os.devnull),
        "R_HOME": str(home),
        "R_ENABLE_JIT": "0",  # Compiling short functions would cost more than it saves.
        "PATH": f"{program.parent}{os.pathsep}{os.environ.get('PATH', '')}",
        "TMPDIR": scratch,
        "LC_ALL": "en_US.UTF-8" if sys.platform in ("darwin", "win32") else "C.UTF-8",
        "LANGUAGE": "en",
        "NO_COLOR": "1",
        "RENV_CONFIG_SYNCHRONIZED_CHECK": "FALSE",  # It reads every file of the project, to print advice.
    }
