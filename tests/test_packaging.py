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


def imported_by(path):
    nodes = list(ast.walk(ast.parse(path.read_text())))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return {
        name.partition(".")[0]
        for name in names + [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    }


def test_imports_go_one_way_and_one_module_imports_rpy2():
    ours, with_rpy2 = {Path(folder).name for folder in MAY_IMPORT}, []
    for folder, allowed in MAY_IMPORT.items():
        for path in (ROOT / folder).rglob("*.py"):
            assert imported_by(path) & ours <= {Path(folder).name, *allowed}, path
            with_rpy2 += [path.name] * ("rpy2" in imported_by(path))
    assert with_rpy2 == ["worker.py"]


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
    run_console(ROOT / "README.md", tmp_path, outside["env"])
    run(installed / "bin" / "rparity", "atlas", "site", **outside)
