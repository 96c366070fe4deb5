"""Each package's treatment of its input, so that a wrong port can differ from it in one way alone."""

import numpy as np


def vectors(*arguments):
    return [np.asarray(argument, dtype=float).ravel() for argument in arguments]


def recycled(actual, predicted):
    actual, predicted = vectors(actual, predicted)
    length = max(len(actual), len(predicted)) if len(actual) and len(predicted) else 0
    return np.resize(actual, length), np.resize(predicted, length)


def strict(actual, predicted, all_zero_allowed=True):
    """As ie2misc 0.9.2."""
    actual, predicted = vectors(actual, predicted)
    if len(actual) != len(predicted) or len(actual) < 2 or not np.isfinite([actual, predicted]).all():
        raise ValueError("bad input")
    if not (all_zero_allowed or actual.any()):
        raise ValueError("all zero")
    return actual, predicted


def complete(actual, predicted):
    kept = ~np.isnan(actual) & ~np.isnan(predicted)
    return actual[kept], predicted[kept]


def mae(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.mean(np.abs(a - p))


def mape(actual, predicted):
    a, p = recycled(actual, predicted)
    return np.mean(np.abs(a - p) / np.abs(a))


def rse(actual, predicted):
    a, p = recycled(actual, predicted)
    [own] = vectors(actual)
    return np.sum((a - p) ** 2) / np.sum((own - np.mean(own)) ** 2)


def spread(values):
    return np.max(values, initial=-np.inf) - np.min(values, initial=np.inf)
