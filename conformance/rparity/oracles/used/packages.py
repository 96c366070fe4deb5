"""The versions of R packages, as renv.lock and the libraries on this machine give them."""

import sys
from collections.abc import Mapping
from pathlib import Path

import msgspec

from rparity.oracles.project import path_in_project
from rparity_reference.dependencies import Package
from rparity_reference.installation import installed_version
from rparity_reference.session import InstalledPackage


class _Locked(msgspec.Struct, rename="pascal"):
    version: str = ""


class _Lockfile(msgspec.Struct, rename="pascal"):
    packages: dict[str, _Locked] = {}


def _locked_versions(folder: Path, root: Path) -> dict[str, str]:
    path = folder / "renv.lock" if (folder / "renv.lock").is_file() else root / "renv.lock"
    try:
        lockfile = msgspec.json.decode(path.read_bytes(), type=_Lockfile)
    except (OSError, msgspec.DecodeError):
        return {}
    return {name: entry.version for name, entry in lockfile.packages.items()}


def _anchors(root: Path) -> dict[str, Path]:
    """The folders from which a library is named, so that the name holds on another machine."""
    return {"<python>": Path(sys.prefix).resolve(), "<project>": root, "<home>": Path.home().resolve()}


def _library_name(library: Path, root: Path) -> str:
    for anchor, folder in sorted(_anchors(root).items(), key=lambda item: -len(item[1].parts)):
        if library.is_relative_to(folder):
            return f"{anchor}/{path_in_project(library, folder)}"
    return library.as_posix()


def _library(name: str, root: Path) -> Path:
    anchor, _, rest = name.partition("/")
    anchors = _anchors(root)
    return anchors[anchor] / rest if anchor in anchors else Path(name)


def packages_now(installed: Mapping[str, InstalledPackage], folder: Path, root: Path) -> dict[str, Package]:
    locked = _locked_versions(folder, root)
    return {
        name: Package(package.version, _library_name(package.library, root), locked.get(name, ""))
        for name, package in installed.items()
    }


def changed_package(packages: Mapping[str, Package], folder: Path, root: Path) -> str | None:
    locked = _locked_versions(folder, root) if packages else {}
    libraries = {name: _library(name, root) for name in {package.library for package in packages.values()}}
    for name, package in packages.items():
        if locked.get(name, package.locked) not in (package.locked, package.version):
            return f"the package {name} has gone from {package.version} to {locked[name]} in renv.lock"
        library = libraries[package.library]
        if (version := installed_version(library, name)) not in (None, package.version):
            return f"the package {name} has gone from {package.version} to {version} in {library}"
    return None
