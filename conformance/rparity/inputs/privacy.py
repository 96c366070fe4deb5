"""Whether git would take a file. What comes from one that it would not take stays out of committed files."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

_NOT_IGNORED = 1  # The status of `git check-ignore`. Any other means ignored, or outside the repository.


def _git(folder: Path, *arguments: str) -> int:
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False).returncode


def is_private(path: Path, root: Path) -> bool:
    """A link is as private as the file that it leads to. Without git, nothing can be known, so all is."""
    paths = {path.parent.resolve() / path.name, path.resolve()}
    try:
        if _git(root, "rev-parse", "--is-inside-work-tree") == 0:
            return any(_git(root, "check-ignore", "-q", str(one)) != _NOT_IGNORED for one in paths)
        with (
            tempfile.TemporaryDirectory() as scratch
        ):  # The project's ignore files count before `git init` too.
            _git(root, "init", "-q", "--bare", scratch)
            as_repository = ("--git-dir", scratch, "--work-tree", str(root), "check-ignore", "-q")
            return any(_git(root, *as_repository, str(one)) != _NOT_IGNORED for one in paths)
    except OSError:
        return True


def keep_from_git(path: Path) -> bool:
    """Make this clone ignore a file that git would add, and say whether it was one. A tracked one is left."""
    path = path.resolve()
    command = ["git", "rev-parse", "--show-prefix", "--git-path", "info/exclude"]
    try:
        found = subprocess.run(command, cwd=path.parent, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return False
    if is_private(path, path.parent) or _git(path.parent, "ls-files", "--error-unmatch", path.name) == 0:
        return False
    prefix, exclude = os.fsdecode(found).splitlines()
    (path.parent / exclude).parent.mkdir(exist_ok=True)
    with (path.parent / exclude).open("ab") as patterns:
        patterns.write(os.fsencode("\n/" + re.sub(r"[][*?\\ ]", r"\\\g<0>", prefix + path.name) + "\n"))
    return True
