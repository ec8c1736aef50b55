"""Arrays of expressions, indexed and combined as numpy's are."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from . import _core
from ._core import Expr


def array(items: Any) -> Array:
    """An `Array` of nested lists, a numpy array or a pandas frame. An expression can index it."""
    if isinstance(items, Array):
        return items
    items = items.to_numpy() if hasattr(items, "to_numpy") else items
    items = items.tolist() if hasattr(items, "tolist") else items
    if not _is_nested(items):
        return Array([items], ())
    items = list(items)
    if not any(map(_is_nested, items)):
        return Array(items, (len(items),))
    rows = [array(row) for row in items]
    if any(row.shape != rows[0].shape for row in rows):
        raise ValueError("the rows of an array must be equally long")
    return Array([item for row in rows for item in row.flat], (len(rows), *rows[0].shape))


def _is_nested(item: Any) -> bool:
    if isinstance(item, Mapping):
        raise TypeError("a mapping has no order of items; give its values()")
    return hasattr(item, "__iter__") and not isinstance(item, str)


def flatten(items: Any) -> list[Any]:
    """Every item, however deep and ragged the nesting."""
    if isinstance(items, Array) or hasattr(items, "__array__"):
        return array(items).flat
    if not _is_nested(items):
        return [items]
    flat = []
    for item in items:
        if type(item) is Expr:
            flat.append(item)
        else:
            flat += flatten(item)
    return flat


def _each(apply: Callable[[Any, Any], Any], is_reflected: bool = False) -> Callable[[Array, Any], Array]:
    def method(self: Array, other: Any) -> Array:
        left, right = (array(other), self) if is_reflected else (self, array(other))
        lengths = itertools.zip_longest(left.shape[::-1], right.shape[::-1], fillvalue=1)
        shape = tuple(a if b == 1 else b for a, b in lengths)[::-1]
        return Array(list(map(apply, left._spread(shape), right._spread(shape))), shape)

    return method


def _implies(premise: Expr | bool, consequence: Expr | bool) -> Expr:
    return _core.all_of([premise]).implies(consequence)


class Array:
    """Variables, expressions or numbers along any number of axes.

    It takes integers, slices, `...`, `None` and one list as indices, as numpy does, and expressions too.
    Operators work item by item, and broadcast.
    """

    __array_ufunc__ = None

    def __init__(self, flat: list[Any], shape: tuple[int, ...]) -> None:
        self.flat, self.shape = flat, shape

    def _offsets(self) -> list[range]:
        """For each axis, how far along `flat` each of its indices leads."""
        strides = [math.prod(self.shape[axis + 1 :]) or 1 for axis in range(len(self.shape))]
        return [range(0, length * stride, stride) for length, stride in zip(self.shape, strides, strict=True)]

    def _pick(self, axes: Sequence[Sequence[int]], start: int = 0) -> Array:
        flat = [self.flat[sum(offsets, start)] for offsets in itertools.product(*axes)]
        return Array(flat, tuple(map(len, axes)))

    def _spread(self, shape: tuple[int, ...]) -> list[Any]:
        if shape == self.shape:
            return self.flat
        own = [range(1)] * (len(shape) - len(self.shape)) + self._offsets()
        if any(len(axis) not in (1, length) for axis, length in zip(own, shape, strict=True)):
            raise ValueError(f"an array of shape {self.shape} does not broadcast to {shape}")
        return self._pick(
            [[0] * n if len(axis) == 1 else axis for axis, n in zip(own, shape, strict=True)]
        ).flat

    def __getitem__(self, key: Any) -> Any:
        if type(key) is int and len(self.shape) == 1:
            return self.flat[key]
        keys = list(key) if isinstance(key, tuple) else [key]
        if len(keys) == len(self.shape) and all(type(key) is int for key in keys):
            position = 0
            for length, index in zip(self.shape, keys, strict=True):
                position = position * length + range(length)[index]
            return self.flat[position]
        for at, index in enumerate(keys):
            if isinstance(index, Expr):
                return self._choose(keys, at)
        return self._slice(keys)

    def _spelled_out(self, keys: list[Any]) -> list[Any]:
        missing = len(self.shape) - sum(key is not None and key is not ... for key in keys)
        dots = [at for at, key in enumerate(keys) if key is ...]
        if missing < 0 or len(dots) > 1:
            raise IndexError(f"too many indices for an array of shape {self.shape}")
        at = dots[0] if dots else len(keys)
        return keys[:at] + [slice(None)] * missing + keys[at + 1 :]

    def _choose(self, keys: list[Any], at: int) -> Any:
        axis = len(self.shape) if any(key is ... for key in keys[:at]) else 0
        axis += (
            -sum(key is not None for key in keys[at:]) if axis else sum(key is not None for key in keys[:at])
        )
        options = [array(self[(*keys[:at], index, *keys[at + 1 :])]) for index in range(self.shape[axis])]
        if not options:
            raise IndexError("an empty axis has no item to choose")
        items = [_core.element(list(it), keys[at]) for it in zip(*(it.flat for it in options), strict=True)]
        return Array(items, options[0].shape)._unless_single()

    def _slice(self, keys: list[Any]) -> Any:
        if sum(map(_is_nested, keys)) > 1:
            raise IndexError("only one index may be a list")
        offsets, start = iter(self._offsets()), 0
        axes: list[Sequence[int]] = []
        for key in self._spelled_out(keys):
            axis = range(1) if key is None else next(offsets)
            if key is None or isinstance(key, slice):
                axes.append(axis[key or slice(None)])
            elif not _is_nested(key):
                start += axis[key]
            elif (indices := flatten(key)) and all(type(index) is bool for index in indices):
                axes.append([offset for offset, is_kept in zip(axis, indices, strict=True) if is_kept])
            else:
                axes.append([axis[index] for index in indices])
        return self._pick(axes, start)._unless_single()

    def _unless_single(self) -> Any:
        return self if self.shape else self.flat[0]

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.flat) if len(self.shape) == 1 else (self[row] for row in range(len(self)))

    @property
    def T(self) -> Array:
        """With its axes reversed."""
        return self._pick(self._offsets()[::-1])

    def reshape(self, *shape: int | Iterable[int]) -> Array:
        """The same items in another shape. One length may be -1, for what is left."""
        lengths = flatten(shape)
        rest = len(self.flat) // (abs(math.prod(lengths)) or 1)
        if lengths.count(-1) == 1:
            lengths[lengths.index(-1)] = rest
        if math.prod(lengths) != len(self.flat) or min(lengths, default=0) < 0:
            raise ValueError(f"an array of shape {self.shape} cannot take the shape {shape}")
        return Array(self.flat, tuple(lengths))

    def diagonal(self, offset: int = 0) -> Array:
        """The items `[i, i + offset]` of a matrix."""
        rows, columns = self.shape
        return array([self[row, row + offset] for row in range(max(0, -offset), min(rows, columns - offset))])

    def sum(self, axis: int | None = None) -> Any:
        """The sum of all items, or an array of the sums along `axis`."""
        if axis is None:
            return _core.total(self.flat)
        others = self._offsets()
        along = others.pop(axis)
        starts = map(sum, itertools.product(*others))
        sums = [_core.total([self.flat[start + offset] for offset in along]) for start in starts]
        return Array(sums, tuple(map(len, others)))._unless_single()

    def tolist(self) -> Any:
        """As nested lists."""
        return (
            [row.tolist() for row in self]
            if len(self.shape) > 1
            else list(self)
            if self.shape
            else self.flat[0]
        )

    def __matmul__(self, other: Any) -> Any:
        right = array(other)
        if not (0 < len(self.shape) <= 2 and 0 < len(right.shape) <= 2) or self.shape[-1] != right.shape[0]:
            raise ValueError(f"arrays of the shapes {self.shape} and {right.shape} have no product")
        return (self * right).sum(-1) if len(right.shape) == 1 else (self[..., None] * right).sum(-2)

    def __rmatmul__(self, other: Any) -> Any:
        return array(other) @ self

    __add__, __radd__ = _each(operator.add), _each(operator.add, True)
    __sub__, __rsub__ = _each(operator.sub), _each(operator.sub, True)
    __mul__, __rmul__ = _each(operator.mul), _each(operator.mul, True)
    __floordiv__, __rfloordiv__ = _each(operator.floordiv), _each(operator.floordiv, True)
    __mod__, __rmod__ = _each(operator.mod), _each(operator.mod, True)
    __and__, __rand__ = _each(operator.and_), _each(operator.and_, True)
    __or__, __ror__ = _each(operator.or_), _each(operator.or_, True)
    __xor__, __rxor__ = _each(operator.xor), _each(operator.xor, True)
    __lt__, __le__ = _each(operator.lt), _each(operator.le)
    __gt__, __ge__ = _each(operator.gt), _each(operator.ge)
    __eq__, __ne__ = _each(operator.eq), _each(operator.ne)  # type: ignore[assignment]
    __pow__, implies = _each(operator.pow), _each(_implies)

    def __neg__(self) -> Array:
        return self * -1

    def __abs__(self) -> Array:
        return Array([abs(item) for item in self.flat], self.shape)

    def __invert__(self) -> Array:
        return Array([~it if isinstance(it, Expr) else ~_core.all_of([it]) for it in self.flat], self.shape)

    def __bool__(self) -> bool:
        raise TypeError("an array is neither true nor false; write queenc.all_of(...) or queenc.any_of(...)")

    def __repr__(self) -> str:
        return f"<Array of shape {self.shape}>"
