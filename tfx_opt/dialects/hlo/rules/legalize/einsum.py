"""Any Einstein sum of one or two tensors, as at most one `dot_general`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.hlo.ops.attributes import DotDimensions
from tfx_opt.dialects.hlo.rules.building import (
    Size,
    broadcast,
    compare,
    convert,
    hlo,
    imitating,
    iota,
    lowers,
    rank_of,
    reduce,
    require,
    scalar,
    select,
    sizes_of,
    transpose,
    widened,
)
from tfx_opt.dialects.hlo.rules.building.arithmetic import broadcast_sizes
from tfx_opt.dialects.hlo.rules.building.sizes import noted
from tfx_opt.dialects.tf.rules.lowering.einsum import Label, labels_of
from tfx_opt.ir import Type, Value


class Labelled(NamedTuple):
    value: Value
    labels: list[Label]

    def axes(self, labels: Sequence[Label]) -> tuple[int, ...]:
        return tuple([self.labels.index(label) for label in labels])

    def sizes(self) -> dict[Label, Size]:
        return dict(zip(self.labels, sizes_of(self.value)))


@lowers("tf.Einsum", "tf.XlaEinsum")
def einsum(*operands: Value, equation: str, result_types: list[Type]) -> Value:
    inputs, arrow, output = equation.replace(" ", "").partition("->")
    require(arrow and inputs.count(",") + 1 == len(operands) <= 2, "its equation does not fit its operands")
    if imitating() and len(operands) == 1:
        one = scalar(1, operands[0].type.element)
        return hlo.einsum(one, *operands, einsum_config=f",{equation}", type=result_types[0])
    if imitating():
        return hlo.einsum(*operands, einsum_config=equation, type=result_types[0])
    terms = [Labelled(x, labels_of(text, rank_of(x))) for x, text in zip(operands, inputs.split(","))]
    given = {label for term in terms for label in term.labels}
    unnamed = len([label for label in given if isinstance(label, int)])
    wanted = labels_of(output, len(output.replace("...", "")) + (unnamed if "..." in output else 0))
    require(given.issuperset(wanted), "its result has a label that no operand has")
    return contract(terms, wanted)


def contract(terms: Sequence[Labelled], wanted: list[Label]) -> Value:
    """Sums over all the labels that are not `wanted`. Those that are numbers broadcast."""
    terms = [_diagonal(term) for term in terms]
    if len(terms) == 1:
        return _arranged(_summed(terms[0], wanted), wanted)
    x, y = _broadcast_together(*terms)
    x, y = _summed(x, [*wanted, *y.labels]), _summed(y, [*wanted, *x.labels])
    shared = [label for label in x.labels if label in y.labels]
    batch, inner = [label for label in shared if label in wanted], [label for label in shared if label not in wanted]
    numbers = DotDimensions(x.axes(batch), y.axes(batch), x.axes(inner), y.axes(inner))
    labels = [*batch, *[label for label in (*x.labels, *y.labels) if label not in shared]]
    product, sizes = hlo.dot_general(x.value, y.value, dot_dimension_numbers=numbers), y.sizes() | x.sizes()
    return _arranged(Labelled(noted(product, [sizes[label] for label in labels]), labels), wanted)


def _summed(x: Labelled, kept: Sequence[Label]) -> Labelled:
    if not (axes := [axis for axis, label in enumerate(x.labels) if label not in kept]):
        return x
    total = convert(reduce("add", widened(x.value), axes), x.value.type.element)
    return Labelled(total, [label for label in x.labels if label in kept])


def _on_diagonals(x: Value, labels: list[Label]) -> Value:
    """Zero wherever two axes with one label have different indices."""
    sizes = sizes_of(x)
    for axis, label in enumerate(labels):
        if (first := labels.index(label)) != axis:
            x = select(compare("EQ", iota(sizes, first), iota(sizes, axis)), x, 0)
    return x


def _diagonal(x: Labelled) -> Labelled:
    if not (repeats := [axis for axis, label in enumerate(x.labels) if x.labels.index(label) != axis]):
        return x
    return Labelled(reduce("add", _on_diagonals(*x), repeats), list(dict.fromkeys(x.labels)))


def _broadcast_together(x: Labelled, y: Labelled) -> tuple[Labelled, Labelled]:
    """An axis of size 1 goes, which spares the copies. Only sizes that are not known are really broadcast."""
    of_x, of_y = x.sizes(), y.sizes()
    differing = [label for label in of_x if isinstance(label, int) and of_y.get(label, of_x[label]) != of_x[label]]
    x = _summed(x, [label for label in of_x if label not in differing or of_x[label] != 1])
    y = _summed(y, [label for label in of_y if label not in differing or of_y[label] != 1])
    shared = [label for label in differing if label in x.labels and label in y.labels]
    common = {label: broadcast_sizes([of_x[label]], [of_y[label]])[0] for label in shared}
    x, y = [Labelled(broadcast(each.value, list((each.sizes() | common).values())), each.labels) for each in (x, y)]
    return x, y


def _arranged(x: Labelled, wanted: list[Label]) -> Value:
    if len(wanted) == len(x.labels):
        return transpose(x.value, x.axes(wanted))
    sizes = x.sizes()
    spread = broadcast(x.value, [sizes[label] for label in wanted], [wanted.index(label) for label in x.labels])
    return _on_diagonals(spread, wanted)
