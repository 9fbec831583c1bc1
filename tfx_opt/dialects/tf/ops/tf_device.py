"""Ops that say where, and how many times, a computation runs."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import SIGNATURE_ATTRS, Func
from tfx_opt.ir import ArrayAttr, BlockArgument, DictAttr, Operation, StringAttr, SymbolTables, Type, Value
from tfx_opt.ir.constraints import DICT_ATTR, FLAT_SYMBOL_ATTR, I32_ATTR, SEGMENT_SIZES_ATTR, STRING_ATTR, at_least
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Call, RunsOnce
from tfx_opt.ir.spec import (
    ONLY_RUNS_OTHERS,
    OPERAND_SEGMENTS,
    PURE,
    SIZED_OPERANDS,
    TERMINATOR,
    AttrSpec,
    Port,
    RegionSpec,
)
from tfx_opt.ir.types import shapes_are_compatible

RETURN = "tf_device.return"


class Replicate(Operation):
    """Runs its body `n` times.

    A replicated argument has one operand per replica; a packed one has one for all, and these
    come last. Each returned value gives `n` results in a row.
    """

    __slots__ = ()

    @property
    def n(self) -> int:
        return self.get_int("n") or 0

    @property
    def replicated_count(self) -> int:
        """The number of replicated arguments."""
        return (self.get_ints(OPERAND_SEGMENTS) or [0])[0] // self.n

    def is_packed(self, argument: BlockArgument) -> bool:
        return argument.index >= self.replicated_count

    def operand_index(self, argument: BlockArgument, replica: int) -> int:
        if self.is_packed(argument):
            return self.replicated_count * (self.n - 1) + argument.index
        return argument.index * self.n + replica

    def operands_for(self, argument: BlockArgument) -> Sequence[Value]:
        start = self.operand_index(argument, 0)
        return self.operands[start : start + (1 if self.is_packed(argument) else self.n)]


def _are_compatible(left: Type, right: Type) -> bool:
    return left.element is right.element and shapes_are_compatible(left.shape, right.shape)


def _verify_devices(replicate: Replicate) -> None:
    for _, devices in (replicate.get_attr("devices", DictAttr) or DictAttr()).entries:
        if not isinstance(devices, ArrayAttr):
            raise replicate.plain_error("expects 'devices' to be a map alias and device name list.")
        if not all(isinstance(device, StringAttr) for device in devices):
            raise replicate.error("expects 'devices' to be a consists of string list as values.")
        if len(devices.elements) != replicate.n:
            raise replicate.error(
                f"expects number of devices ({len(devices.elements)}) to be equal to 'n' ({replicate.n})"
            )


def _verify_replicate(replicate: Replicate) -> None:
    _verify_devices(replicate)
    n, body = replicate.n, replicate.body
    replicated, packed = map(len, replicate.operand_groups())
    if replicated % n:
        raise replicate.error(f"expects number of replicated inputs ({replicated}) to be evenly divisible by 'n' ({n})")
    if len(body.arguments) != replicated // n + packed:
        raise replicate.error(
            f"expects number of block arguments ({len(body.arguments)}) to be equal to number of "
            f"replicated inputs ({replicated}) / 'n' ({n}) + number of packed inputs ({packed})"
        )
    for argument in body.arguments:
        for index, operand in enumerate(replicate.operands_for(argument), replicate.operand_index(argument, 0)):
            if not _are_compatible(operand.type, argument.type):
                raise replicate.error(
                    f"expects operand {index} ('{operand.type}') and block argument {argument.index} "
                    f"('{argument.type}') to have compatible types"
                )
    if body.last is None:
        return
    returned = body.terminator.operands
    if len(replicate.results) != n * len(returned):
        raise replicate.error(
            f"expects number of results ({len(replicate.results)}) to be equal to 'n' * number of "
            f"terminator operands ({n} * {len(returned)})"
        )
    for result in replicate.results:
        if not _are_compatible(result.type, returned[result.index // n].type):
            raise replicate.error(
                f"incompatible types for result {result.index} and terminator operand {result.index // n}"
            )


def _verify_parallel_execute(op: Operation) -> None:
    if not op.regions:
        raise op.error("must have at least one region.")
    returned = [type for region in op.regions if region.entry.last for type in region.entry.terminator.operand_types]
    if len(returned) != len(op.results):
        raise op.error(
            f"number of output types ({len(op.results)}) must match the total number of outputs from all "
            f"regions ({len(returned)})."
        )
    if returned != op.result_types:
        raise op.error("output types must be a concatenated list of output types for each regions.")


def _verify_cluster_func(op: Operation, symbols: SymbolTables) -> None:
    if not isinstance(symbols.resolve(op, op.attributes["func"]), Func):
        raise op.plain_error(f"'func' attribute refers to an undefined function: {op.get_symbol('func')}")


_INPUTS = [Port("inputs", variadic=True)]
_RESULTS = [Port("results", variadic=True)]
_BODY = [RegionSpec("body")]
_DEVICE = AttrSpec("device", STRING_ATTR)
_FUNC = AttrSpec("func", FLAT_SYMBOL_ATTR)
_KEY = AttrSpec("key", STRING_ATTR)

TF_DEVICE = Dialect("tf_device", inlinable=True, closed=False, evaluates=False)
TF_DEVICE.op(RETURN, operands=[Port("results", variadic=True)], traits=[PURE, TERMINATOR])
TF_DEVICE.op(
    "launch",
    results=_RESULTS,
    attributes=[_DEVICE],
    regions=_BODY,
    terminator=RETURN,
    traits=[ONLY_RUNS_OTHERS],
)
TF_DEVICE.op(
    "cluster",
    results=_RESULTS,
    attributes=[AttrSpec("policy", STRING_ATTR, optional=True)],
    regions=_BODY,
    terminator=RETURN,
    traits=[ONLY_RUNS_OTHERS],
)
TF_DEVICE.op("launch_func", operands=_INPUTS, results=_RESULTS, attributes=[_DEVICE, _FUNC])
TF_DEVICE.op(
    "cluster_func",
    operands=_INPUTS,
    results=_RESULTS,
    attributes=[_FUNC, *SIGNATURE_ATTRS],
    verify_symbols=_verify_cluster_func,
)
TF_DEVICE.op(
    "parallel_execute",
    results=[Port("execute_outputs", variadic=True)],
    regions=[RegionSpec("regions", variadic=True)],
    terminator=RETURN,
    verify=_verify_parallel_execute,
    traits=[ONLY_RUNS_OTHERS],
)
TF_DEVICE.op(
    "replicate",
    op_class=Replicate,
    operands=[Port("replicated_inputs", variadic=True), Port("packed_inputs", variadic=True)],
    results=[Port("replicated_outputs", variadic=True)],
    attributes=[
        AttrSpec("n", at_least(I32_ATTR, 2)),
        AttrSpec("devices", DICT_ATTR, optional=True),
        AttrSpec(OPERAND_SEGMENTS, SEGMENT_SIZES_ATTR),
    ],
    regions=_BODY,
    terminator=RETURN,
    traits=[ONLY_RUNS_OTHERS, SIZED_OPERANDS],
    verify=_verify_replicate,
)
TF_DEVICE.op(
    "remote_run",
    operands=[Port("callee_args", variadic=True)],
    results=_RESULTS,
    attributes=[AttrSpec("host", STRING_ATTR), AttrSpec("callee", FLAT_SYMBOL_ATTR)],
)
TF_DEVICE.op("send", operands=[Port("value")], attributes=[_KEY, AttrSpec("dst_host", STRING_ATTR)])
TF_DEVICE.op("receive", results=[Port("result")], attributes=[_KEY, AttrSpec("src_host", STRING_ATTR)])

TF_DEVICE.implement("launch cluster", RunsOnce())
TF_DEVICE.implement("cluster_func", Call("func", inlinable=False))
TF_DEVICE.implement("launch_func", Call("func", opaque=True))
TF_DEVICE.implement("remote_run", Call("callee", opaque=True))
