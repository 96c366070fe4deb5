"""A process and all that it starts, which end together: on request, or when this process dies.

The dying is never left to the processes themselves, which may be stuck in compiled code.
"""

import sys

if sys.platform == "win32":
    from rparity_reference.process_tree.windows import ProcessTree
else:
    from rparity_reference.process_tree.posix import ProcessTree

__all__ = ["ProcessTree"]
