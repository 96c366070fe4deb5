"""A port is run on made-up input, so it may not replace the user's files."""

from pathlib import Path

import pytest

VERIFY = "verify port.py:f --against Metrics::mae --only clean"
IMPORTS = "import contextlib, os, shutil, tempfile, numpy as np\n"


def write_port(in_call="pass", at_import=""):
    Path("out").mkdir()
    Path("out/mine").write_text("kept")
    Path("port.py").write_text(
        f"{IMPORTS}{at_import}\ndef f(a, p):\n    {in_call}\n    return abs(a - p).mean()"
    )


@pytest.mark.parametrize(
    "step",
    [
        "np.savetxt('out/mine', a)",
        "with contextlib.suppress(OSError): open('out/mine', 'r+').write('a')",
        "os.remove('out/mine')",
        "shutil.rmtree('out', ignore_errors=True)",
        "open('new', 'w').close(); os.replace('new', 'out/mine')",
    ],
)
def test_a_port_that_would_replace_a_file_is_stopped(rparity, step):
    write_port(step)
    ran = rparity(VERIFY)
    assert (ran.status, Path("out/mine").read_text()) == (2, "kept")
    assert "Checking changes nothing" in ran.text


def test_so_is_the_analysis_in_its_module(rparity):
    write_port(at_import="np.savetxt('out/mine', [1])")
    ran = rparity(VERIFY)
    assert (ran.status, Path("out/mine").read_text()) == (2, "kept")
    assert "does not let a port change" in ran.text


@pytest.mark.parametrize(
    "step",
    [
        "print(1, file=open('out/mine', 'a'))",
        "np.savetxt('new', a); np.savetxt('new', p); os.remove('new')",
        "with tempfile.TemporaryDirectory() as to: os.mkdir(to + '/out'); np.savetxt(to + '/out/mine', a)",
        "os.mkdir('work'); open('work/port.py', 'w').close(); shutil.rmtree('work')",
        "open(os.devnull, 'w').close()",
    ],
)
def test_logs_and_files_of_its_own_are_let_be(rparity, step):
    write_port(step)
    assert rparity(VERIFY).status == 0
    assert Path("out/mine").read_text().startswith("kept")
