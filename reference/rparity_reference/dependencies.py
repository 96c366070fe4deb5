"""What a recording keeps of the things that a function used. Paths start from the folder that R ran in."""

import msgspec


class _Stored(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Facts(_Stored, frozen=True):
    """What only running a script can show. A statement is named by its `key`."""

    sourced: dict[str, tuple[str, ...]] = {}  # The files that a statement sourced, if its text does not say.
    looked_up: tuple[str, ...] = ()  # Names that were used, though the code does not spell them.
    shared: tuple[str, ...] = ()  # Globals that can be altered in place, such as environments.
    stateful: tuple[str, ...] = ()  # Globals that may be altered by calling them, or a function in them.
    closures: tuple[str, ...] = ()  # Globals that hold a function which another function made.
    random: tuple[str, ...] = ()  # Statements that drew random numbers.
    setters: tuple[str, ...] = ()  # Exports through which a package's hidden state can be changed.


class Listing(_Stored, frozen=True):
    """A call of `list.files`, or of `Sys.glob` with `path` as its pattern."""

    path: str
    pattern: str = ""
    is_recursive: bool = False
    is_glob: bool = False
    digest: str = ""
    sourced_by: str = ""  # The statement that sourced every file in it.


class Package(_Stored, frozen=True):
    version: str
    library: str
    locked: str = ""  # Its version in renv.lock.


class Dependencies(_Stored, frozen=True):
    """Code, files and the values of variables are kept only as hashes."""

    folder: str  # From the project's root.
    script: str = ""
    code: dict[str, str] = {}
    texts: dict[str, str] = {}  # Whole R files. While these are the same, none need be read as code.
    facts: Facts = Facts()
    profile: str = ""
    files: dict[str, str] = {}
    present: dict[str, bool] = {}  # What was only looked for.
    listings: tuple[Listing, ...] = ()
    variables: dict[str, str] = {}
    renviron: dict[str, str] = {}  # The variables that R or a package reads, as .Renviron sets them.
    packages: dict[str, Package] = {}
    unseen: tuple[str, ...] = ()  # What a replay cannot follow, by the ids of the gaps.
