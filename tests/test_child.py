"""The process layer's guarantees. These tests also run on Windows, so they use NumPy and psutil alone."""

import os
import re
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import psutil
import pytest

from rparity_reference.child import Child, ChildEnded, ChildHung
from rparity_reference.sending import dump_function
from served import ask, is_gone, start, wait_until

SLEEP = [sys.executable, "-c", "import time; time.sleep(300)"]


@pytest.fixture
def child():
    started = start()
    yield started
    started.close()


def hold_the_gil():
    re.match("(a*)*b", "a" * 100)


def start_descendants():
    """Return the ids of this process, a child, a child that leaves the group, and an orphan."""
    apart = (
        {"start_new_session": True} if os.name == "posix" else {"creationflags": subprocess.DETACHED_PROCESS}
    )
    middle = f"import subprocess as s; print(s.Popen({SLEEP}, stdout=s.DEVNULL, process_group=GROUP).pid)"
    middle = middle.replace("GROUP", "0" if os.name == "posix" else "None")
    orphan = int(subprocess.check_output([sys.executable, "-c", middle]))
    return [os.getpid(), subprocess.Popen(SLEEP).pid, subprocess.Popen(SLEEP, **apart).pid, orphan]


def test_the_layer_imports_none_of_the_libraries_that_wine_lacks(child):
    loaded = ask(child, lambda: set(sys.modules))
    assert "rparity_reference.child" in loaded
    assert not loaded & {"msgspec", "pandas", "pyarrow", "multiprocessing"}


def test_a_child_has_its_own_folder_and_environment(tmp_path):
    folder = tmp_path / "débit 流量"
    folder.mkdir()
    (folder / "pickle.py").write_text("raise SystemExit")
    child = start(folder=str(folder), environment={**os.environ, "GAUGE": "Ö"})
    where, gauge = ask(child, lambda: (os.getcwd(), os.environ["GAUGE"]))
    child.close()
    assert folder.samefile(where)
    assert gauge == "Ö"


def test_printing_and_reading_disturb_no_message(tmp_path, capfd):
    (tmp_path / "sitecustomize.py").write_text("print('welcome', end='', flush=True)")
    child = start(environment={**os.environ, "PYTHONPATH": str(tmp_path)})

    def noisy(value):
        print("→ 流量")
        os.write(1, b"\x80\x05.")
        return value, sys.stdin.read()

    assert ask(child, noisy, b"\r\n\x1a\n") == (b"\r\n\x1a\n", "")
    child.close()
    assert capfd.readouterr() == ("", "")


def test_a_child_that_is_not_quiet_prints_to_standard_error(capfd):
    child = start(quiet=False)
    ask(child, lambda: print("working"))
    child.close()
    out, err = capfd.readouterr()
    assert (out, err.strip()) == ("", "working")


def test_arrays_of_any_layout_arrive_whole_and_writable(child):
    block = np.arange(300_000.0).reshape(1000, 300)
    arrays = [block, block.T, block[::2, ::3], np.array([]), block.astype(object)]
    for sent, back in zip(arrays, ask(child, lambda given: given, arrays), strict=True):
        assert np.array_equal(sent, back)
        assert back.flags.writeable


def test_a_large_array_is_copied_on_neither_side(child):
    large = np.ones(5_000_000)
    ask(child, lambda: (np.ones(1), tracemalloc.start()))
    tracemalloc.start()
    try:
        total, theirs = ask(child, lambda given: (given.sum(), tracemalloc.get_traced_memory()[1]), large)
        ours = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert total == len(large)
    assert ours < 0.2 * large.nbytes
    assert theirs < 1.2 * large.nbytes


def test_a_message_that_cannot_be_pickled_leaves_the_child_usable(child):
    with pytest.raises(TypeError):
        child.send([np.ones(100_000), threading.Lock()])
    assert ask(child, abs, -1) == 1


def test_the_time_limit_holds_though_the_child_reads_nothing(child):
    pid = ask(child, os.getpid)
    child.send((dump_function(hold_the_gil), ()))
    with pytest.raises(ChildHung):
        ask(child, len, np.ones(1_000_000), seconds=0.3)
    wait_until(lambda: is_gone(pid))
    with pytest.raises(ChildEnded, match="already ended"):
        child.send(None)


@pytest.mark.parametrize(
    ("misdeed", "said"),
    [
        (lambda: os._exit(0), "exited with status 0"),
        (lambda: os._exit(7), "exited with status 7"),
        (lambda: 1 / 0, "exited with status 1"),
    ],
)
def test_an_end_is_told_with_the_last_words(child, misdeed, said):
    with pytest.raises(ChildEnded, match=said) as ended:
        ask(child, lambda: (print("x" * 5000, "adiós"), misdeed()))
    assert "adiós" in ended.value.output


def test_a_crash_in_compiled_code_is_told(child):
    with pytest.raises(ChildEnded, match=r"killed by (SIGSEGV|SIGBUS|Windows exception 0xC0000005)"):
        ask(child, lambda: np.lib.stride_tricks.as_strided(np.ones(1), (2,), (2**45,)).sum())


def test_a_module_that_is_missing_is_named():
    with pytest.raises(ChildEnded, match="exited with status 1") as ended:
        Child("no_such_module", os.environ).receive(120)
    assert "No module named 'no_such_module'" in ended.value.output


def test_closing_ends_every_descendant_and_spares_other_children(child):
    before, other = set(psutil.Process().children()), start()
    family = ask(other, start_descendants)
    assert not any(map(is_gone, family))
    other.close()
    wait_until(lambda: all(map(is_gone, family)))
    wait_until(lambda: set(psutil.Process().children()) <= before)
    assert ask(child, abs, -1) == 1


def test_a_killed_parent_leaves_nothing_though_the_child_holds_the_gil(tmp_path):
    script = (
        "import sys, pathlib, served, test_child; child = served.start(); "
        "print(*served.ask(child, test_child.start_descendants), flush=True); "
        "served.ask(child, lambda: (pathlib.Path('stuck').touch(), test_child.hold_the_gil()))"
    )
    search = os.pathsep.join([str(Path(__file__).parent), *map(os.path.abspath, sys.path)])
    with subprocess.Popen(
        [sys.executable, "-c", script],
        stdout=subprocess.PIPE,
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": search},
    ) as parent:
        family = set(map(int, parent.stdout.readline().split()))
        wait_until((tmp_path / "stuck").exists)
        assert len(family) == 4
        assert not any(map(is_gone, family))
        family |= {process.pid for process in psutil.Process(parent.pid).children()}
        parent.kill()
    wait_until(lambda: all(map(is_gone, family)))
