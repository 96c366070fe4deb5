"""Environment variables. A recording holds a hash of each value, since any may be a secret."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

UNSET = "unset"
_OF_THE_MACHINE = re.compile(
    r"HOME\w*|USER(NAME|PROFILE|DOMAIN)?|LOGNAME|HOSTNAME|COMPUTERNAME|PATH|\w+_LIBRARY_PATH|(OLD)?PWD|SHELL|"
    r"TMP|TMPDIR|TEMP|TERM|DISPLAY|COLUMNS|NO_COLOR|LANG|LANGUAGE|OS|(LOCAL)?APPDATA|CI|"
    r"R_(HOME|LIBS\w*|USER\w*|PROFILE\w*|ENVIRON\w*|\w+_DIR|ARCH|PLATFORM|VERSION|TESTS)|"
    r"(_R|LC|XDG|RENV|RSTUDIO|CONDA|GITHUB)(_\w*)?"
)
_READ_BY_R_ITSELF = re.compile(r"TZ|LANG|LC_\w+|R_DEFAULT_PACKAGES|_R_\w+")
_SETTING = re.compile(r"^[ \t]*([^#=\s]+)[ \t]*=[ \t]*(.*?)\s*?$", re.MULTILINE)


class Variables:
    """The variables as R would find them: a project's .Renviron comes before the environment."""

    def __init__(self, renviron: Path | None) -> None:
        text = renviron.read_text("utf-8", "backslashreplace") if renviron else ""
        self._from_file: dict[str, str] = {}
        for name, value in _SETTING.findall(text):
            mentioned = [self._value(other) or "" for other in re.findall(r"\$\{(\w+)", value)]
            self._from_file[name] = "\0".join([value.strip("\"'"), *mentioned])

    def _value(self, name: str) -> str | None:
        return self._from_file.get(name, None if _OF_THE_MACHINE.fullmatch(name) else os.environ.get(name))

    def digest(self, name: str) -> str:
        return _digest(name, self._value(name))

    def of_the_user(self, names: Iterable[str]) -> dict[str, str]:
        """Hash those of `names` that do not describe the machine, and a time zone that the project sets."""
        own = {name for name in names if not _OF_THE_MACHINE.fullmatch(name)} | self._from_file.keys() & {
            "TZ"
        }
        return {name: self.digest(name) for name in sorted(own)}

    def from_file(self, read_by_packages: Iterable[str]) -> dict[str, str]:
        """Hash what .Renviron says of the variables that R or packages read for themselves."""
        names = {name for name in read_by_packages if not _OF_THE_MACHINE.fullmatch(name)} - {"TZ"}
        names.update(filter(_READ_BY_R_ITSELF.fullmatch, self._from_file))
        return {name: _digest(name, self._from_file.get(name)) for name in sorted(names)}


def _digest(name: str, value: str | None) -> str:
    """The hash is short and slow to make, so that it does little to help a guess at a secret."""
    if value is None:
        return UNSET
    return hashlib.pbkdf2_hmac("sha256", os.fsencode(value), os.fsencode(name), 1000, 6).hex()
