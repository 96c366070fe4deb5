"""The R package DTWBI. Its formulas are in errmetrics/r/dtwbi.py."""

from typing import Any

from errmetrics.r import dtwbi
from rparity.catalogue.reference import Reference, each
from rparity.catalogue.rulings import R_RULES, Ruling, convention, defect, documented, undocumented

_RULINGS = R_RULES | {
    "predicted-first": documented("Arguments", "Y: vector of imputed values"),
    "missing-dropped": documented("Details", "eventual NA will be excluded"),
    "missing-warned-of": documented("Details", "with a warning displayed"),
    "divisor-less-larger-gap": defect(
        "Details", "eventual NA will be excluded", "Some of the excluded pairs are still counted."
    ),
    "unpaired-values-kept": convention(
        "Details", "It does not say whether a missing value's partner goes too."
    ),
    "normalised-by-range": convention("Details", "It names no normaliser."),
    "undefined-terms-zero": undocumented("Details"),
    "undefined-summary-stops": undocumented("Details"),
}
_VERBOSE: dict[str, Any] = {"options": ("verbose",), "trials": each("verbose", True, False)}


def _function(metric: str, rulings: dict[str, Ruling], **fields: Any) -> Reference:
    return Reference(
        f"DTWBI::compute.{metric}",
        metric,
        dtwbi.MODELS[f"compute_{metric}"],
        {"Y": "predicted", "X": "actual"},
        mirror=getattr(dtwbi, f"compute_{metric}"),
        help_page=f"?DTWBI::compute.{metric}",
        rulings=_RULINGS | rulings,
        **fields,
    )


REFERENCES = [
    _function(
        "nmae",
        {
            "constant-gives-plain-mae": documented("Examples", "MAE is estimated instead of NMAE"),
            "any-constants-are-perfect": defect("Examples", "unless true and imputed values are equal"),
            "terms-scaled-first": convention("Details", "It prints no formula."),
        },
    ),
    _function("rmse", {}),
    _function(
        "sim", {"constant-counts-matches": documented("Examples", "if true values is a constant vector")}
    ),
    _function(
        "fsd",
        {
            "unsigned-result": convention("Details", "It speaks only of closeness to zero."),
            "equal-spread-taken-for-constant": defect(
                "Examples", "constant but different", "The error is promised for constant vectors only."
            ),
        },
        **_VERBOSE,
    ),
    _function(
        "fb",
        {
            "unsigned-result": defect(
                "Details", "whether predicted values are underestimated or overestimated"
            ),
            "zero-means-compare-ranges": documented(
                "Examples",
                "it is impossible to estimate FB",
                "The 0 is promised for constant vectors; any two of equal range get it too.",
            ),
        },
        **_VERBOSE,
    ),
    _function(
        "fa2",
        {
            "zero-pairs-located-too-early": defect(
                "Examples", "if pairs of true and imputed values are zero"
            ),
            "undefined-ratio-agrees": defect("Details", "satisfying the condition"),
        },
        **_VERBOSE,
    ),
]
