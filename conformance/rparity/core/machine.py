"""What this machine cannot check."""

import numpy as np

from errmetrics.r import arithmetic

SET_ASIDE_NOTE = (
    "This machine lacks x86's 80-bit long double, so cases tagged last-bit or overflow were not checked."
)


def tags_set_aside() -> frozenset[str]:
    """Without that type, R's own answers to such cases would differ from the recordings."""
    return frozenset(() if np.finfo(arithmetic.Extended).nmant == 63 else ("last-bit", "overflow"))
