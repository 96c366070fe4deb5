"""Run the examples of a Markdown page."""

import doctest
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parent.parent
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
_NEXT = "=== next command ==="


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def run_console(page, folder, environment):
    """Run every `$` line in one shell, and compare what each prints; `...` stands for anything."""
    steps = re.findall(
        r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.MULTILINE
    )
    script = "".join(f"{command}\necho '{_NEXT}'\n" for command, _ in steps)
    done = subprocess.run(
        ["/bin/sh", "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert steps
    for (command, shown), printed in zip(steps, done.stdout.split(f"{_NEXT}\n")[:-1], strict=True):
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), (
            f"$ {command}\n{printed}{done.stderr}"
        )
