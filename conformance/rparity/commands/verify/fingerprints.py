"""Say exactly what a verification checked. Nothing is read until a report asks for it."""

import hashlib
import os
import platform
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from rparity.catalogue import REFERENCES
from rparity.commands.verify.claim import key_of
from rparity.commands.verify.plan import Place
from rparity.commands.verify.settings import Pair
from rparity.core.notation import counted
from rparity.oracles import saved
from rparity.oracles.project import captured_folder, path_in_project, slug
from rparity.reports.identity import Checkout, Fingerprint, Identity
from rparity_fixtures import CouldNotCheck
from rparity_reference.dependencies import Dependencies
from rparity_reference.recording import Header

_GIT_SECONDS = 60


@dataclass(frozen=True)
class Checked:
    pair: Pair
    folder: Path
    root: Path
    sent: bytes | None  # A port that was passed as a function, as it was when the check began.
    started: float
    report_file: Path | None

    @classmethod
    def of(
        cls,
        pair: Pair,
        place: Place,
        function: Callable[..., Any] | None,
        started: float,
        report_file: Path | None,
    ) -> "Checked":
        sent = None
        if function is not None:
            from rparity_reference.sending import dump_function

            sent = dump_function(function)
        return cls(pair, place.folder.resolve(), place.root, sent, started, report_file)

    def _fingerprint(self, path: Path, may_be_new: bool) -> Fingerprint:
        name = path_in_project(path, self.root)
        try:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            is_new = self.started < max(path.stat().st_mtime, path.stat().st_ctime) <= time.time()
        except OSError:
            return Fingerprint(name, None)
        return Fingerprint(name, None if is_new and not may_be_new else digest)

    def _fingerprints(self, paths: Iterable[Path], may_be_new: bool = False) -> list[Fingerprint]:
        unique = dict.fromkeys(path.resolve() for path in paths)
        return [self._fingerprint(path, may_be_new) for path in unique]

    def _library(self, files: list[str]) -> Iterator[Fingerprint]:
        """Yield one fingerprint for all these files, if there are any."""
        if digests := [item.sha256 for item in self._fingerprints(map(Path, files))]:
            whole = hashlib.sha256("".join(filter(None, digests)).encode()).hexdigest()
            name = f"{counted(len(digests), 'file')} of {self.pair.port.partition(':')[0].partition('.')[0]}"
            yield Fingerprint(name, None if None in digests else whole)

    def _port(self) -> tuple[list[Fingerprint], dict[str, str]]:
        from rparity.ports.sources import find_sources

        sources = find_sources(self.sent or self.pair.port, self.folder)
        if sources is None:
            files, libraries = [Fingerprint(self.pair.port, None)], {}
        else:
            files, libraries = (
                self._fingerprints(self.folder / file for file in sources.files),
                sources.libraries,
            )
            files += self._library(sources.library_files)
        if self.sent:
            name = f"{self.pair.port}, as passed from Python"
            files.append(Fingerprint(name, hashlib.sha256(self.sent).hexdigest()))
        return files, libraries

    def _files_used(self, header: Header) -> list[Path]:
        files = [self.root / name for name in header.sources]
        if isinstance(uses := header.uses, Dependencies):
            scripts = filter(None, (label.rpartition(":")[0] for label in uses.code))
            files += [self.root / uses.folder / name for name in (*scripts, *uses.files)]
        return files

    def _reference(self) -> tuple[list[Path], list[Path], list[Path]]:
        """Return the files of the R function, of its recordings and of its captured calls."""
        code: list[Path] = []
        recordings: list[Path] = []
        name = self.pair.against
        if name not in REFERENCES:
            if "::" not in name:
                code.append(self.folder / name.rpartition(":")[0])
            with suppress(CouldNotCheck):  # A file has gone, which its fingerprint will show.
                key = key_of(self.pair, self.folder, self.root)
                name = key.against
                if file := saved.find(key, self.root):
                    recordings = [path for top in saved.folders(self.root) if (path := top / file).exists()]
                for path in recordings:
                    code += self._files_used(saved.Saved.read(path).recording.header)
        captured = captured_folder(self.root) / slug(name)
        return code, recordings, [captured] if captured.exists() else []

    def _is_report(self, path: Path) -> bool:
        """Tell the file that this report goes to, through --output or through the shell."""
        with suppress(OSError):
            if self.report_file and path.resolve() == self.report_file.resolve():
                return True
            return os.path.samestat(path.stat(), os.fstat(1))
        return False

    def _git(self, *arguments: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(self.root), *arguments]
        return os.fsdecode(
            subprocess.run(command, capture_output=True, check=True, timeout=_GIT_SECONDS).stdout
        )

    def checkout(self) -> Checkout | None:
        """Return None outside a repository, before its first commit, or without git."""
        try:
            top, commit = self._git("rev-parse", "--show-toplevel", "HEAD").splitlines()
            status = self._git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        except (OSError, subprocess.SubprocessError):
            return None
        changed = [Path(top, entry[3:]) for entry in status.split("\0") if entry]
        return Checkout(commit, sum(not self._is_report(path) for path in changed))

    def identify(self) -> Identity:
        from importlib.metadata import version

        port, libraries = self._port()
        code, recordings, captured = self._reference()
        data = [self.folder / file for file in (self.pair.data, *self.pair.cases) if file]
        always = {"Python": platform.python_version(), "numpy": np.__version__, "rparity": version("rparity")}
        return Identity(
            date=datetime.fromtimestamp(self.started, UTC).isoformat(timespec="seconds"),
            port=port,
            reference=self._fingerprints(code),
            recordings=self._fingerprints(recordings, may_be_new=True),
            data=self._fingerprints([*data, *captured]),
            versions=always | libraries,
            checkout=self.checkout(),
        )
