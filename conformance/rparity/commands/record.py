"""`rparity record`: write the recordings from live R."""

from collections.abc import Sequence
from pathlib import Path

from rparity.catalogue import select
from rparity.catalogue.cases import recorded_cases
from rparity.core.notation import counted
from rparity.core.progress import tracked
from rparity.oracles.answers import Live, held_by
from rparity_reference.recording import SHIPPED
from rparity_reference.session import RSession


def record(
    names: Sequence[str] = (),
    library: Path | None = None,
    folder: Path = SHIPPED,
    timeout: float | None = None,
) -> list[str]:
    """Record the references named, or all that are installed, and return a line about each package.

    With `library`, only its own packages are recorded, each as "package@version".
    """
    references = select(names)
    recordings, absent = {}, []
    with RSession(library, timeout) as session:
        live = Live(session)
        if library:
            references = [
                item for item in held_by(library, references) if item.label.startswith(item.package)
            ]
        for reference in tracked(references, "Recording"):
            if not names and live.can_do_without(reference):
                absent.append(reference.label)
                continue
            cases = recorded_cases(reference)
            label = f"{reference.package}@{live.version(reference)}" if library else reference.label
            recordings[label, reference.function] = live.answer(reference, cases).as_recording(cases)
    written: dict[str, list[str]] = {}
    for (label, function), recording in recordings.items():  # Only once every answer is in.
        recording.write(folder / label / f"{function}.json")
        written.setdefault(label, []).append(recording.header.versions())
    lines = [
        f"Recorded {counted(len(of), 'function')} from {of[0]} in {folder / label}"
        for label, of in written.items()
    ]
    return lines + [f"Not installed, so left as it was: {label}" for label in dict.fromkeys(absent)]
