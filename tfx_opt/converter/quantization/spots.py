"""The layers of a target that quantizes only its products and lookups, and replaces each with many other ops.

No op of the result stands for such a layer. So the passes record which ones they quantized, and a layer's cost is
measured on a function that holds nothing else, which the same passes quantize.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tfx_opt.converter.quantization.calibration import Ranges
from tfx_opt.converter.quantization.layer_costs import Tallies
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.interpreter.control_flow import handler_of
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.running import DEFAULT_MAX_STEPS
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import F32, DictAttr, Location, Operation, Value
from tfx_opt.ir.locations import FusedLoc
from tfx_opt.ir.spec import CONSTANT, PURE
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import Array
from tfx_opt.rewrite.outline import copy_into_function

_MOST_FOLLOWERS = 3
"""A bias, an activation, and fake quantization."""
_DEEPEST_CONSTANT = 4


def has_weights(op: Operation) -> bool:
    """False for a gather from anything but a table. Of two computed factors, the second counts as the weights."""
    floats = [operand for operand in op.operands if operand.type.element is F32]
    return len(floats) > 1 or any(map(_constant_makers, floats))


def quantized_among(layers: Iterable[Operation], recorded: Iterable[Location]) -> set[Operation]:
    places = {part for location in recorded for part in _parts(location)}
    return {layer for layer in layers if places.issuperset(_parts(layer.location))}


def _parts(location: Location) -> list[Location]:
    location = location.resolved()
    return [part for each in location.parts for part in _parts(each)] if isinstance(location, FusedLoc) else [location]


class Spot(NamedTuple):
    layer: Operation
    ops: list[Operation]
    """The layer, what follows it element by element, and what makes their constants. Each comes after its operands."""
    inputs: list[Value]

    @property
    def result(self) -> Value:
        return self.ops[-1].results[0]


def spot_of(layer: Operation, layers: Collection[Operation]) -> Spot:
    ops: dict[Operation, None] = {}
    inputs: dict[Value, None] = {}
    for op in _chain(layer, layers):
        for operand in op.operands:
            if makers := _constant_makers(operand):
                ops |= dict.fromkeys(makers)
            elif operand.op not in ops:
                inputs[operand] = None
        ops[op] = None
    return Spot(layer, list(ops), list(inputs))


def inner_values(layers: Sequence[Operation]) -> set[Value]:
    """Those that do not leave their spot."""
    heads = set(layers)
    return {op.results[0] for layer in layers for op in _chain(layer, heads)[:-1]}


def _chain(layer: Operation, layers: Collection[Operation]) -> list[Operation]:
    chain = [layer]
    while len(chain) <= _MOST_FOLLOWERS and (follower := _follower(chain[-1].results[0])) and follower not in layers:
        chain.append(follower)
    return chain


def _follower(value: Value) -> Operation | None:
    if value.use_count != 1:
        return None
    (user,) = value.users
    others = [operand for operand in user.operands if operand is not value]
    return (
        user if _is_plain(user) and user.result_types == [value.type] and all(map(_constant_makers, others)) else None
    )


def _constant_makers(value: Value, depth: int = _DEEPEST_CONSTANT) -> list[Operation]:
    """The ops that make the value from nothing, or none."""
    op = value.op
    if op is None or depth == 0 or not (_is_plain(op) if op.operands else CONSTANT in op.spec.traits):
        return []
    earlier = [_constant_makers(operand, depth - 1) for operand in op.operands]
    return [*[maker for makers in earlier for maker in makers], op] if all(earlier) else []


def _is_plain(op: Operation) -> bool:
    return PURE in op.spec.traits and not op.regions and handler_of(op) is None


class SpotCosts:
    """An observer of the float model, which runs each quantized spot on the float model's own tensors."""

    def __init__(
        self, module: Module, spots: Sequence[Spot], ranges: Ranges, quantize: Callable[[Module, Ranges], object]
    ) -> None:
        apart, own_ranges = _isolated(module, spots, ranges)
        quantize(apart, own_ranges)
        program, functions = Program(apart), {function.symbol: function for function in functions_in(apart)}
        self._spots = {
            spot.result: (spot, Runner(functions[_symbol(number)], program)) for number, spot in enumerate(spots)
        }
        self._inputs: dict[Value, Array | None] = {value: None for spot in spots for value in spot.inputs}
        self._session = Session(RunState())
        self._tallies = Tallies()

    def __call__(self, value: Value, exact: RunValue) -> None:
        if not isinstance(exact, np.ndarray):
            return
        if value in self._spots:
            spot, runner = self._spots[value]
            arrays = [self._inputs[each] for each in spot.inputs]
            given = {input.name: array for input, array in zip(runner.inputs.arguments, arrays) if array is not None}
            (actual,) = runner.run(given, self._session, DEFAULT_MAX_STEPS).results
            self._tallies.charge(spot.layer, value, exact, np.asarray(actual))
        if value in self._inputs:
            self._inputs[value] = exact

    def costs(self) -> dict[Operation, float]:
        return self._tallies.costs()


def _isolated(module: Module, spots: Sequence[Spot], ranges: Ranges) -> tuple[Module, Ranges]:
    """A module with a public function for each spot, and the ranges of its values."""
    apart = Module.empty()
    own_ranges: Ranges = {}
    apart.set_attrs({name: value for name, value in module.attributes.items() if isinstance(value, DictAttr)})
    for number, spot in enumerate(spots):
        function = copy_into_function(spot.ops, _symbol(number), spot.inputs, [spot.result], spot.layer.location)
        function.remove_attr("sym_visibility")
        apart.body.append(function)
        originals = [*spot.inputs, *[result for op in spot.ops for result in op.results]]
        copies = [*function.arguments, *[result for op in function.body for result in op.results]]
        own_ranges |= {copy: ranges[original] for original, copy in zip(originals, copies) if original in ranges}
    return apart, own_ranges


def _symbol(number: int) -> str:
    return f"spot_{number}"
