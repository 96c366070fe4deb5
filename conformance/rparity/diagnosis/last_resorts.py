"""What is said of a mismatch that nothing predicts."""

from rparity.core.result import Cause
from rparity_fixtures import Outcome

UNEXPLAINED = "unexplained"

# By id: the sentence, in which {0} is the side that is checked and {1} the reference, and the fix.
_LAST_RESORTS = {
    "hangs": ("{0} does not return.", "Find the loop that this input never leaves, or raise --timeout."),
    "exits": (
        "{0} ends the process.",
        "Raise an exception in place of exiting, and look for crashes in C code.",
    ),
    "not-a-number": (
        "{0} returns something other than numbers.",
        "Return a number, an array or a dict of them.",
    ),
    "changes-inputs": ("{0} changes the arrays that it is given.", "Work on a copy."),
    "raises": ("{0} raises an error where {1} answers.", "Run it on the witness to see the traceback."),
    "shape-differs": (
        "{0} returns other names, or another shape, than {1}.",
        "Return the same values, in the same order or under the same names.",
    ),
    "type-differs": (
        "{0} returns another kind of value than {1}, such as a number for a date.",
        "Return dates as dates, text as text and numbers as numbers.",
    ),
    "times-differ": (
        "{0} returns a series on other times than {1}.",
        "Keep the index of the input, or return the values alone.",
    ),
    "missing-values-differ": (
        "{0} and {1} agree once incomplete pairs are removed, and treat those differently.",
        "Compare what each does with missing values: the divisor, and any mean or range.",
    ),
    "zeros-differ": (
        "{0} and {1} agree once zero actuals are removed, and treat those differently.",
        "Compare what each does at a zero denominator: an epsilon, a mask or a special case.",
    ),
    "r-draws-random": (
        "{1} draws random numbers here, and the answers differ.",
        "Use errmetrics.r.RNG, with R's seed and in R's order: NumPy draws other numbers from the same seed.",
    ),
    UNEXPLAINED: (
        "No known cause predicts these outcomes.",
        "Step through the witness on both sides. To leave a kind of input out of the claim, --skip its tag.",
    ),
}

# These two predict no value either, but say all that R has to say, and so can be accepted.
LAST_BIT = Cause(
    "last-bit",
    "R's answer here depends on the last bit of a sum, and the port's differs.",
    "Sum as R does, with errmetrics.r.base.sum, mean and sd, or accept this.",
)
R_STOPS = Cause(
    "r-stops",
    "R stops on these inputs, and the port answers.",
    "Raise an error where R does; the witness shows its message.",
)


def last_resort(id_: str, names: tuple[str, str]) -> Cause:
    sentence, fix = _LAST_RESORTS[id_]
    return Cause(id_, sentence.format(*names), fix, acceptable=False)


def lacks_numbers(expected: Outcome, got: Outcome) -> bool:
    """Tell whether `got` is nothing at all where a value is due, or text where numbers are."""
    if got.value.type == "null":
        return expected.has_value
    is_numeric = all(leaf.is_numeric and not leaf.is_factor for leaf in expected.value.leaves())
    return is_numeric and any(isinstance(value, str) for value in got.values)
