"""Whether an R function's code can change anything outside itself."""

import re
from collections.abc import Sequence

from rparity_reference.code import Node, Unit

_HARMFUL = re.compile(
    r"(write|save|export|upload|download|send|dump|dput|sink|unlink|system|shell|ggsave|fwrite|st_write).*"
    r"|.*[._](write|save|delete|remove|upload).*|file\.(create|rename|copy|append)|dir\.create|db[A-Z].*"
    r"|url|socketConnection|pipe|curl.*|GET|POST|PUT|DELETE|req_perform|pdf|png|jpeg|svg|install\.packages"
)
_WRITERS = ("cat", "writeLines", "write")  # Harmless, unless they are given a file.
_HARMLESS = ("system.file", "system.time", *_WRITERS)


def _is_given_a_file(call: Node) -> bool:
    has_target = any(item.label in ("file", "con") for item in call.arguments)
    return has_target and not any(item.calls("stderr", "stdout") for item in call.arguments)


def _assigned(assignment: Node) -> str:
    node = assignment.arguments[0]
    while node.arguments:
        node = node.arguments[0]
    return node.word


def harm_in(units: Sequence[Unit]) -> str:
    """Say how, or return nothing."""
    read_anyway = {*_HARMLESS, *(unit.name for unit in units)}
    for unit in units:
        own = unit.locals | set(unit.defaults)
        for node in unit.walk():
            if node.kind == "language" and _HARMFUL.fullmatch(node.word) and node.word not in read_anyway:
                return f"it calls {node.word}"
            if node.calls(*_WRITERS) and _is_given_a_file(node):
                return f"it writes with {node.word}"
            if node.calls("<<-") and (target := _assigned(node)) not in own:
                return f"it sets the global {target}"
    return ""
