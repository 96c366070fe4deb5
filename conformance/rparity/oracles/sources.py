"""What a recording was made from, and whether that is still as it was."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from rparity.oracles.project import name_in_project, path_in_project
from rparity.oracles.used import files
from rparity.oracles.used.packages import changed_package, packages_now
from rparity.oracles.used.variables import Variables
from rparity_fixtures import CouldNotCheck
from rparity_reference.dependencies import Dependencies, Facts, Listing
from rparity_reference.installation import start_up_file
from rparity_reference.recording import Header
from rparity_reference.scripts.needs import NAMES, ORDER, Needs
from rparity_reference.scripts.program import is_r_code, relative
from rparity_reference.session import RFunction, RSession

# Accepting one of these gaps says that its answers may be committed, for CI to replay.
_REMOTE = {"unrecorded:database": "a database", "unrecorded:network": "the network"}


def current_header(session: RSession, function: RFunction, root: Path) -> Header:
    """Describe `function` and all that it has used. Call this after its last call."""
    header = session.header(function)
    return replace(header, call=name_in_project(function, root), uses=_dependencies(session, root.resolve()))


def _noted_outside_r(session: RSession) -> set[str]:
    """An acceptance of what it does to a database or the network covers what it reads there."""
    ids = session.seen["unseen"]
    return ids - {id_.replace("unguarded:", "unrecorded:") for id_ in ids if id_.startswith("unguarded:")}


def unseen_by_replay(session: RSession) -> tuple[str, ...]:
    """Return the id of a gap for each thing that the function has done or read, and no replay can follow."""
    from rparity_reference.scripts.clock import clock_reaches

    ids = _noted_outside_r(session)
    if session.script:
        needs = session.script.needs
        run_whole = files.statements_in(_files_touched(session) - needs.program.files.keys(), session.folder)
        if clock_reaches([needs.name, *needs.facts.looked_up], [*needs.needed, *run_whole]):
            ids.add("unrecorded:clock")
    return tuple(sorted(ids))


def private_source(session: RSession, root: Path) -> str | None:
    """Name something that the function has read, and that git would not take. Any answer may reveal it."""
    from rparity.inputs.privacy import is_private

    for id_ in sorted(_noted_outside_r(session)):
        if id_ in _REMOTE and id_ not in session.accepted:
            return _REMOTE[id_]
    data = (name for name in _files_touched(session) if not is_r_code(name))
    found = (name for name in sorted(data) if os.path.isfile(session.folder / name))
    return next((name for name in found if is_private(session.folder / name, root)), None)


def _files_touched(session: RSession) -> set[str]:
    """Return the files that it has read or tried to, but not those that it has made itself."""
    folder, profile = session.folder, session.start_up_file(".Rprofile")
    read = {relative(path, folder) for path in session.seen["read"]}
    if profile:
        read.add(relative(profile, folder))
    spelt = _files_spelt(session.script.needs if session.script else None, folder)
    return (read | spelt) - {relative(path, folder) for path in session.seen["written"]}


def why_stale(header: Header, root: Path) -> str | None:
    """Return a clause such as "the function `f` in legacy.R has changed", or None. It needs no R."""
    for name, digest in header.sources.items():
        if files.content_digest(root / name) != digest:
            return f"{name} has changed"
    if not isinstance(header.uses, Dependencies):
        return None
    root = root.resolve()
    folder = (root / header.uses.folder).resolve()
    return (
        next(_changes_around(header.uses, folder, root), None)
        or _change_in_code(header.uses, header.call.rpartition(":")[2], folder)
        or changed_package(header.uses.packages, folder, root)
    )


def _dependencies(session: RSession, root: Path) -> Dependencies:
    folder, seen = session.folder, session.seen
    needs = session.script.needs if session.script else None
    facts, spelt = (needs.facts, needs.uses.strings) if needs else (Facts(), set())
    profile = session.start_up_file(".Rprofile")

    def named(paths: Iterable[str]) -> set[str]:
        return {relative(path, folder) for path in paths}

    def in_project(names: Iterable[str]) -> list[str]:
        """Outside the project, what is listed or looked for belongs to the machine."""
        return sorted(name for name in names if files.is_in_project(name, folder, root))

    written = named(seen["written"])
    touched = _files_touched(session)
    read = sorted(name for name in touched if os.path.isfile(folder / name))
    if needs:
        needs.refuse_if_written(read)
    sought = in_project((touched | named(seen["sought"])) - written - {*read, "."})
    listings = [Listing(name, is_glob=True) for name in in_project(named(seen["globbed"]))]
    for path, recursive, pattern in sorted(line.split("\n", 2) for line in seen["listed"]):
        listings += [Listing(name, pattern, recursive == "TRUE") for name in in_project(named([path]))]
    asked = seen["variables"] - {"*"}
    if "*" in seen["variables"]:  # It took them all, and picks from them by name.
        asked |= {word for word in spelt if word.isidentifier()}
    variables = Variables(session.start_up_file(".Renviron"))
    return Dependencies(
        folder=path_in_project(folder, root),
        script=needs.script if needs else "",
        code=needs.digests() if needs else {},
        texts={name: files.content_digest(folder / name) for name in needs.program.files} if needs else {},
        facts=facts,
        profile=relative(profile, folder) if profile else "",
        files={name: files.file_digest(name, folder) for name in read},
        present={name: os.path.exists(folder / name) for name in sought},
        listings=tuple(files.listed_now(listing, folder, facts.sourced) for listing in listings),
        variables=variables.of_the_user(asked),
        renviron=variables.from_file(seen["packages_variables"] - {"*"}),
        packages=packages_now(session.packages(), folder, root),
        unseen=unseen_by_replay(session),
    )


def _files_spelt(needs: Needs | None, folder: Path) -> set[str]:
    """Return the files that the code names outright, since compiled code may read one unseen."""
    if not needs:
        return set()
    words = needs.uses.strings - needs.uses.outputs
    names = {relative(word, folder) for word in words if "." in word and os.path.isfile(folder / word)}
    return names - needs.program.files.keys()


def _changes_around(uses: Dependencies, folder: Path, root: Path) -> Iterator[str]:
    """Yield each change to the files and variables that were used."""
    profile, renviron = (start_up_file(name, folder, root) for name in (".Rprofile", ".Renviron"))
    if profile and relative(profile, folder) != uses.profile:
        yield f"{relative(profile, folder)} has been added"
    for name, digest in uses.files.items():
        if files.file_digest(name, folder) != digest:
            yield f"{name} has {'changed' if os.path.exists(folder / name) else 'been removed'}"
    for name, was_present in uses.present.items():
        if os.path.exists(folder / name) != was_present:
            yield f"{name} has been {'removed' if was_present else 'added'}"
    for listing in uses.listings:
        if files.has_changed(listing, folder):
            yield f"the list of files in {listing.path} has changed"
    variables = Variables(renviron)
    for name, digest in uses.variables.items():
        if variables.digest(name) != digest:
            yield f"the environment variable {name} has changed"
    if renviron:  # Git is often told to ignore it, so its absence is no change.
        for name, _ in sorted(variables.from_file(uses.renviron).items() ^ uses.renviron.items()):
            yield f"{name} in .Renviron has changed"


def _change_in_code(uses: Dependencies, name: str, folder: Path) -> str | None:
    if not uses.script:
        return None
    sourced = dict(uses.facts.sourced)
    for listing in uses.listings:
        if listing.sourced_by:
            sourced[listing.sourced_by] = files.sourced_now(
                listing, folder, sourced.get(listing.sourced_by, ())
            )
    is_same_text = all(files.content_digest(folder / file) == digest for file, digest in uses.texts.items())
    if is_same_text and sourced == uses.facts.sourced:
        return None
    try:
        needs = Needs(uses.script, name, folder, replace(uses.facts, sourced=sourced), uses.profile)
        needs.refuse_if_written(uses.files)
    except CouldNotCheck as error:
        return f"the code can no longer be loaded ({str(error).rstrip('.')})"
    for file in needs.program.files.keys() - {file for files_ in sourced.values() for file in files_}:
        if not (folder / file).is_file():
            return f"{file} has been removed"
    now = needs.digests()
    changed = [label for label in {**now, **uses.code} if now.get(label) != uses.code.get(label)]
    # A new definition explains the loss of the one that it replaces, and a changed one explains what it adds.
    changed.sort(key=lambda label: (label in (ORDER, NAMES), label not in now, label not in uses.code))
    return _describe(changed[0], needs, uses) if changed else None


def _describe(label: str, needs: Needs, uses: Dependencies) -> str:
    if label == ORDER:
        return f"the order of the statements that {needs.name} needs has changed"
    if label == NAMES:
        return f"a name that {needs.name} may look up has been assigned anew or removed"
    file, _, name = label.rpartition(":")
    if not name:
        return f"the set-up in {file}, such as its packages or options, has changed"
    what = f"the function `{name}`" if name in needs.effects.functions else f"`{name}`"
    return f"{what} in {file} has {'changed' if label in uses.code else 'been added'}"
