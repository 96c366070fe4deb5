"""The choices that make one implementation of a metric differ from another."""

import sys
from typing import Literal, NamedTuple, TypeAlias

Check: TypeAlias = Literal["allow", "refuse"]


class Convention(NamedTuple):
    """Each default is the textbook's. `rparity explain` describes every value."""

    # Which input is taken
    lengths: Literal[
        "refuse", "recycle", "recycle-multiples", "index", "broadcast", "truncate", "truncate-predicted"
    ] = "refuse"
    empty: Literal["refuse", "allow", "zero", "nan"] = "refuse"
    single: Literal["allow", "refuse", "nan"] = "allow"
    infinite: Check = "allow"
    logical: Literal["allow", "refuse", "refuse-predicted"] = "allow"
    negative: Check = "allow"
    all_zero: Check = "allow"
    swapped: bool = False
    # Missing and undefined values
    missing: Literal[
        "propagate",
        "propagate-first",
        "refuse",
        "refuse-anyway",
        "refuse-actual",
        "drop",
        "drop-separately",
        "counted",
        "zero",
        "int-min",
    ] = "propagate"
    warns_of_missing: bool = False
    unpaired_kept: bool = False
    undefined: Literal["propagate", "skip", "zero"] = "propagate"
    undefined_stops: bool = False
    divisor: Literal["terms", "actual", "predicted", "larger-gap", "n-1"] = "terms"
    # Denominators
    zeros: Literal[
        "divide", "refuse", "skip", "zero", "nan", "nan-if-tiny", "floor", "added", "shifted", "replaced"
    ] = "divide"
    epsilon: float = sys.float_info.epsilon
    signed: bool = False
    normaliser: Literal["mean", "range", "iqr", "sd", "median", "max", "mean-size"] = "mean"
    normalised_by_predicted: bool = False
    quantile_type: int = 7
    population_sd: bool = False
    flat: Literal["divide", "unscaled", "matches", "finite", "nan-if-tiny"] = "divide"
    constants_are_perfect: bool = False
    # Scale
    percent: bool = False
    negated: bool = False
    halved: bool = False
    # Arithmetic
    integers_overflow: bool = False
    plain_sums: bool = False
    order: Literal["mean-first", "sum-first", "percent-first", "halves-first", "scale-first", "totals"] = (
        "mean-first"
    )
    plain_log: bool = False
    log_domain: Literal["nan", "refuse"] = "nan"
    ties: Literal["exact", "nearest-double", "scaled", "half-up"] = "exact"
    sampler: Literal["Rejection", "Rounding", "numpy-legacy", "numpy-default", "python"] = "Rejection"
    # Particular to one or two functions
    short_series: Literal["refuse", "missing"] = "refuse"
    naive_gaps: Literal["closed", "skipped", "kept"] = "closed"
    square_misplaced: bool = False
    unsigned: bool = False
    zero_means_compare_ranges: bool = False
    equal_sds_compare_means: bool = False
    zeros_located_first: bool = False
    undefined_ratio_agrees: bool = False
    equal_is_lossless: bool = False
    undefined_loss_is_infinite: bool = False
    f1_of_sets: bool = False
    missing_ranked_last: bool = False
    labels_averaged: bool = False
    relevant_capped_at_k: bool = False
    empty_ranking_stops: bool = False
    off_scale_dropped: bool = False
    kappas_clamped: bool = False


TEXTBOOK = Convention()
