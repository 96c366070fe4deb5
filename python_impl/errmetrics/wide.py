"""Numbers with the digits of a double and no limit of range, so that nothing overflows or underflows."""

from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

_EXPONENT_OF_ZERO = -(2**20)  # Below any other, so that a zero never sets the scale of a sum.
# Operations that work on the mantissas alone, once these share an exponent.
_ALIGNED = (np.add, np.subtract, np.maximum, np.minimum, np.fmin, np.hypot)
_COMPARISONS = (np.equal, np.less_equal)


class Wide(NDArrayOperatorsMixin):
    """mantissa × 2^exponent, as one number or an array. It has the NumPy operations that the formulas use."""

    def __init__(self, mantissa: Any, exponent: Any = 0) -> None:
        self.mantissa, own_exponent = np.frexp(np.asarray(mantissa, np.float64))
        self.exponent = np.where(self.mantissa == 0, _EXPONENT_OF_ZERO, own_exponent + exponent)

    def __len__(self) -> int:
        return len(self.mantissa)

    def __getitem__(self, places: Any) -> "Wide":
        return Wide(self.mantissa[places], self.exponent[places])

    def __bool__(self) -> bool:
        return bool(self.mantissa)

    def __float__(self) -> float:
        return float(self.rounded())

    def rounded(self, unit_exponent: Any = 0) -> Any:
        """Return the nearest doubles, in units of 2^`unit_exponent`."""
        return np.ldexp(self.mantissa, self.exponent - unit_exponent)

    def fits_a_double(self) -> bool:
        """Tell whether rounding keeps a finite number finite, and a number other than 0 from being 0."""
        double = self.rounded()
        return bool(np.isinf(double) == np.isinf(self.mantissa) and (double == 0) == (self.mantissa == 0))

    def sorted(self) -> "Wide":
        signs = np.sign(self.mantissa)
        sizes = np.where(np.isinf(self.mantissa), np.inf, self.exponent)
        return self[np.lexsort((self.mantissa, signs * sizes, signs))]

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """Apply a NumPy operation. The result is always new, even where `out` is given."""
        first, *others = (value if isinstance(value, Wide) else Wide(value) for value in inputs)
        if method != "reduce":
            return _binary(ufunc, first, others[0]) if others else _unary(ufunc, first)
        if ufunc is np.add:
            top = first.exponent.max(initial=_EXPONENT_OF_ZERO)
            return Wide(first.rounded(top).sum(), top)
        return Wide(ufunc.reduce(first.rounded(), **options))  # The extremes, which are of doubles.


def _unary(ufunc: np.ufunc, value: Wide) -> Wide:
    if ufunc is np.absolute:
        return Wide(np.absolute(value.mantissa), value.exponent)
    if ufunc is np.square:
        return Wide(np.square(value.mantissa), 2 * value.exponent)
    if ufunc is np.sqrt:
        half = value.exponent // 2
        return Wide(np.sqrt(value.rounded(2 * half)), half)
    if ufunc is np.log1p:  # It is taken only of the input, which is doubles.
        return Wide(np.log1p(value.rounded()))
    raise TypeError(f"wide numbers have no {ufunc.__name__}")


def _binary(ufunc: np.ufunc, first: Wide, second: Wide) -> Any:
    if ufunc is np.multiply:
        return Wide(first.mantissa * second.mantissa, first.exponent + second.exponent)
    if ufunc is np.matmul:
        return np.add.reduce(first * second)
    if ufunc is np.divide:
        return Wide(first.mantissa / second.mantissa, first.exponent - second.exponent)
    top = np.maximum(first.exponent, second.exponent)
    if ufunc in _ALIGNED:
        return Wide(ufunc(first.rounded(top), second.rounded(top)), top)
    if ufunc in _COMPARISONS:
        return ufunc(first.rounded(top), second.rounded(top))
    raise TypeError(f"wide numbers have no {ufunc.__name__}")
