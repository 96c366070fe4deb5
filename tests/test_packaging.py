"""The distribution: what imports what, and that it works outside the checkout."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from manual import ROOT, run_console

MAY_IMPORT = {
    "python_impl/errmetrics": set(),
    "fixtures/rparity_fixtures": set(),
    "reference/rparity_reference": {"rparity_fixtures"},
    "conformance/rparity": {"errmetrics", "rparity_fixtures", "rparity_reference"},
}
LAYERS = "core catalogue inputs oracles ports diagnosis reports commands".split()


def imported_by(path):
    """Return the full name of all that a file imports."""
    names = set()
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def packages_imported_by(path):
    return {name.partition(".")[0] for name in imported_by(path)}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_between_packages_go_one_way(folder):
    forbidden = {Path(other).name for other in MAY_IMPORT if other != folder} - MAY_IMPORT[folder]
    for path in (ROOT / folder).rglob("*.py"):
        assert not packages_imported_by(path) & forbidden, path


@pytest.mark.parametrize("layer", LAYERS)
def test_a_folder_of_rparity_imports_only_those_before_it(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    paths = list((ROOT / "conformance/rparity" / layer).rglob("*.py"))
    assert paths
    for path in paths:
        used = {name.split(".")[1] for name in imported_by(path) if name.startswith("rparity.")}
        assert used <= set(allowed), path


def test_one_module_imports_rpy2_and_none_what_windows_lacks():
    sources = [path for folder in MAY_IMPORT for path in (ROOT / folder).rglob("*.py")]
    imported = {path: packages_imported_by(path) for path in sources}
    assert [path.name for path in sources if "rpy2" in imported[path]] == ["worker.py"]
    assert [path for path in sources if imported[path] & {"fcntl", "resource", "pwd", "termios"}] == []


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel_from_sdist(scratch):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", scratch / "dist", ROOT)
    return next((scratch / "dist").glob("*.whl"))


def git_url(scratch):
    source = shutil.copytree(ROOT, scratch / "source", ignore=shutil.ignore_patterns(".*", "__pycache__"))
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *step)
    return f"git+{source.as_uri()}"


@pytest.mark.needs("build", "hatchling", "program:git")
@pytest.mark.parametrize("make", [wheel_from_sdist, git_url])
def test_an_installed_copy_works_outside_the_checkout_without_r(make, tmp_path):
    installed = tmp_path / "installed"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-build-isolation",
        "--no-deps",
        "--target",
        installed,
        make(tmp_path),
    )
    (installed / "rpy2.py").write_text("raise ImportError")
    outside = {
        "cwd": tmp_path,
        "env": {**os.environ, "PYTHONPATH": str(installed), "R_HOME": "none", "PATH": str(installed / "bin")},
    }
    for package in map(Path, MAY_IMPORT):
        where = run(sys.executable, "-c", f"import {package.name} as m; print(m.__file__)", **outside)
        assert Path(where.strip()).parent == installed / package.name
        assert (installed / package.name / "py.typed").exists()
    assert (installed / "rparity_reference" / "R" / "bridge.R").exists()
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    run_console(ROOT / "README.md", tmp_path, outside["env"])
    run(installed / "bin" / "rparity", "atlas", "site", **outside)
