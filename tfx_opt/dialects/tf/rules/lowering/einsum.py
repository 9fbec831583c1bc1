"""`tf.Einsum` as transposes and reshapes around one sum or one batch of matrix products."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.tf.rules.building import tf
from tfx_opt.dialects.tf.rules.lowering.steps import (
    Steps,
    Term,
    lowers,
    ranked_shape,
    require,
    scalar,
    shape_of,
    shaped,
    size_of,
    vector,
)
from tfx_opt.ir import DYNAMIC, I32, I64, Operation, Type, Value
from tfx_opt.rewrite.expressions import OpExpression, Ops
from tfx_opt.rewrite.rule_set import RuleSet

EINSUM = RuleSet()
arith = Ops("arith")

Label = str | int
"""A letter, or an axis of the ellipsis, counted from its end as broadcasting does."""

Groups = Sequence[Sequence[Label]]
"""The labels that merge into each axis. An axis with none has size 1."""

_SUBSCRIPTS = re.compile(r"([a-zA-Z]*)(\.\.\.)?([a-zA-Z]*)")


class Labelled(NamedTuple):
    value: Value
    labels: list[Label]

    def size(self, label: Label) -> int:
        return ranked_shape(self.value)[self.labels.index(label)]

    def axes(self, labels: Sequence[Label]) -> list[int]:
        return [self.labels.index(label) for label in labels]


@lowers(EINSUM, "tf.Einsum")
def einsum(op: Operation, steps: Steps) -> Term:
    inputs, arrow, output = (op.get_str("equation") or "").replace(" ", "").partition("->")
    require(arrow and inputs.count(",") + 1 == len(op.operands) <= 2, "the equation does not fit the operands")
    operands = [_labelled(value, text) for value, text in zip(op.operands, inputs.split(","))]
    result = _labelled(op.result, output)
    given = {label for operand in operands for label in operand.labels}
    require(given.issuperset(result.labels), "the result has a label that no operand has")
    require(all(isinstance(label, str) for label in given.difference(result.labels)), "the ellipsis is dropped")
    if len(operands) == 1:
        unordered = _sum(steps, operands[0], result)
    else:
        unordered = _Contraction(steps, operands[0], operands[1], result).build()
    if unordered.labels == result.labels and unordered.value.type is op.result.type:
        return unordered.value
    return tf.Transpose(unordered.value, _indices(unordered.axes(result.labels)))


def labels_of(subscripts: str, rank: int) -> list[Label]:
    match = _SUBSCRIPTS.fullmatch(subscripts)
    require(match, "the equation is malformed")
    before, ellipsis, after = match.groups() if match else ()
    unnamed = rank - len(before + after) if ellipsis else 0
    labels: list[Label] = [*before, *range(-unnamed, 0), *after]
    require(len(labels) == rank, "the equation does not fit a rank")
    return labels


def _labelled(value: Value, subscripts: str) -> Labelled:
    labels = labels_of(subscripts, len(ranked_shape(value)))
    require(len(set(labels)) == len(labels), "a repeated label takes or makes a diagonal")
    return Labelled(value, labels)


def _indices(numbers: Sequence[int], element: Type = I32) -> OpExpression:
    return arith.constant(value=vector(numbers, element))


def _sum(steps: Steps, x: Labelled, result: Labelled) -> Labelled:
    kept = [label for label in x.labels if label in result.labels]
    if kept == x.labels:
        return x
    axes = x.axes([label for label in x.labels if label not in kept])
    total = tf.Sum(x.value, _indices(axes), keep_dims=False)
    return Labelled(steps(total.typed(shaped(map(x.size, kept), x.value))), kept)


class _Contraction:
    """[batch, rows, inner] times [batch, inner, columns], where each of those is any number of labels."""

    def __init__(self, steps: Steps, x: Labelled, y: Labelled, result: Labelled) -> None:
        self.steps, self.x, self.y, self.result = steps, x, y, result
        self.batch = [label for label in x.labels if label in y.labels and label in result.labels]
        self.inner = [label for label in x.labels if label in y.labels and label not in result.labels]
        self.rows = [label for label in x.labels if label not in y.labels]
        self.columns = [label for label in y.labels if label not in x.labels]
        require(set(self.rows + self.columns) <= set(result.labels), "a label is summed in one operand alone")

    def build(self) -> Labelled:
        batch = [[label] for label in self.batch]
        # With no batch, the right operand is one matrix, which is broadcast over any number of rows' labels.
        rows = [[label] for label in self.rows] if self.rows and not batch else [self.rows]
        x = self._transposed(self.x, self.batch + self.rows + self.inner)
        y = self._transposed(self.y, self.batch + self.inner + self.columns)
        left, right = self._merged(x, [*batch, *rows, self.inner]), self._merged(y, [*batch, self.inner, self.columns])
        product = self.steps(tf.BatchMatMulV2(left, right, adj_x=False, adj_y=False))
        labels = self.batch + self.rows + self.columns
        return Labelled(self._split(product, [*batch, *rows, self.columns], labels), labels)

    def _transposed(self, x: Labelled, labels: list[Label]) -> Labelled:
        if labels == x.labels:
            return x
        moved = tf.Transpose(x.value, _indices(x.axes(labels))).typed(shaped(map(x.size, labels), x.value))
        return Labelled(self.steps(moved), labels)

    def _merged(self, x: Labelled, groups: Groups) -> Value:
        if self._is_same_layout(groups, x.labels):
            return x.value
        shape = [size_of(map(x.size, group)) for group in groups]
        if _is_determined(shape):
            return self._reshaped(x.value, _indices(shape, I64), shape)
        segments = [axis for axis, group in enumerate(groups) for _ in group]
        sizes = tf.UnsortedSegmentProd(shape_of(x.value), _indices(segments), scalar(len(groups), I32))
        return self._reshaped(x.value, sizes, shape)

    def _split(self, product: Value, groups: Groups, labels: list[Label]) -> Value:
        shape = [self.result.size(label) for label in labels]
        if _is_determined(shape):
            return self._reshaped(product, _indices(shape, I64), shape)
        if self._is_same_layout(groups, labels):
            return product
        x, y = self.x, self.y
        parts = [(x.value, x.axes(self.batch + self.rows)), (y.value, y.axes(self.columns))]
        if any(isinstance(label, int) and x.size(label) in (1, DYNAMIC) for label in self.batch):
            # The left operand may be broadcast, so its batch need not be that of the result.
            parts[:1] = [(product, list(range(len(self.batch)))), (x.value, x.axes(self.rows))]
        shapes = [(self.steps(shape_of(value)), axes) for value, axes in parts if axes]
        sizes = [tf.Gather(whole, _indices(axes), validate_indices=True) for whole, axes in shapes]
        return self._reshaped(product, tf.Concat(0, *sizes) if len(sizes) > 1 else sizes[0], shape)

    def _reshaped(self, x: Value, sizes: OpExpression, shape: Sequence[int]) -> Value:
        return self.steps(tf.Reshape(x, sizes).typed(shaped(shape, x)))

    def _is_same_layout(self, groups: Groups, labels: Sequence[Label]) -> bool:
        """Whether the merged axes have the sizes of the separate ones, as when they differ by labels of size 1."""
        ones = {label for label in self.rows + self.columns if self.result.size(label) == 1}
        merged = [[label for label in group if label not in ones] for group in groups]
        return merged == [[] if label in ones else [label] for label in labels]


def _is_determined(shape: Sequence[int]) -> bool:
    """Whether `tf.Reshape` can work out the unknown sizes: only one, and not beside a 0."""
    return DYNAMIC not in shape or (shape.count(DYNAMIC) == 1 and 0 not in shape)
