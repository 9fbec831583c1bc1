"""Writes a portable artifact: bytecode in the dialect `vhlo`, which later releases of StableHLO promise to read."""

from __future__ import annotations

import re

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.hlo.bytecode.spreading import default_field, spread
from tfx_opt.dialects.hlo.bytecode.versioned import ApiVersion, Versioner
from tfx_opt.dialects.hlo.bytecode.versions import (
    HISTORY,
    NEWEST,
    OLDEST,
    WITH_OTHER_DIALECTS,
    OpVersion,
    Release,
    spell_release,
)
from tfx_opt.dialects.hlo.bytecode.vhlo import CAST
from tfx_opt.dialects.hlo.transforms.twins import rename
from tfx_opt.formats.bytecode.writer import write_module
from tfx_opt.formats.options import FormatError
from tfx_opt.ir import Attribute, DictAttr, IntegerAttr, Operation, Type, Value
from tfx_opt.ir.attribute_access import Attributes, freeze

DEFAULT_RELEASE = "1.13.7"
"""That of TensorFlow 2.21."""

_BYTECODE_VERSIONS = {OLDEST: 0, (0, 10, 0): 1, (0, 12, 0): 3, (0, 14, 0): 4, (0, 15, 0): 6}
_PROMOTIONS: Release = (0, 17, 0)
_TYPED_CONFIGS: Release = (1, 3, 0)

_REDUCTIONS = ("all_reduce", "reduce", "reduce_scatter", "reduce_window", "scatter", "select_and_scatter")


def portable_artifact(module: Module, version: str = DEFAULT_RELEASE) -> bytes:
    """A module of `stablehlo`, `func` and `sdy` ops, for this release of StableHLO and later ones."""
    release = tuple(map(int, version.split("."))) if re.fullmatch(r"(\d{1,9}\.){2}\d{1,9}", version) else ()
    if not OLDEST <= release <= NEWEST:
        known = f"from {spell_release(OLDEST)} to {spell_release(NEWEST)}"
        raise FormatError(f"'{version}' is not a release of StableHLO {known}")
    copy = module.clone()
    _Conversion(release).run(copy)
    bytecode = max(number for since, number in _BYTECODE_VERSIONS.items() if since <= release)
    return b"".join(write_module(copy, bytecode, f"StableHLO_v{spell_release(release)}", frozen=["vhlo"]))


class _Conversion:
    def __init__(self, release: Release) -> None:
        self._release = release
        self._versioner = Versioner(release)

    def run(self, module: Module) -> None:
        ops = list(module.walk())
        foreign = [op for op in ops if not self._is_versioned(op)]
        # All is worked out first, since defaults and checks look at the types of operands.
        plans = {op: self._plan(op) for op in ops if self._is_versioned(op)}
        types: dict[Value, Type] = {}
        for op in plans:
            arguments = [argument for region in op.regions for block in region.blocks for argument in block.arguments]
            try:
                types |= {value: self._versioner.type(value.type) for value in (*op.results, *arguments)}
            except ValueError as error:
                raise self._refusal(op, str(error)) from None
        for op in foreign:
            for index, operand in enumerate(op.operands):
                if operand in types:
                    _cast(op, index, operand.type)
        for op in plans:
            for index, operand in enumerate(op.operands):
                if operand not in types:
                    try:
                        _cast(op, index, self._versioner.type(operand.type))
                    except ValueError as error:
                        raise self._refusal(op, str(error)) from None
        for value, type in types.items():
            value.set_type(type)
        for op, (name, properties, attributes) in plans.items():
            rename(op, name, attributes).properties = properties

    def _is_versioned(self, op: Operation) -> bool:
        if op.name == "builtin.module" or (op.spec.dialect == "sdy" and self._release >= WITH_OTHER_DIALECTS):
            return False
        if op.spec.dialect not in ("stablehlo", "func") or op.name.partition(".")[2] not in HISTORY:
            raise self._refusal(op, "it has no such op")
        return True

    def _refusal(self, op: Operation, reason: str) -> Exception:
        return op.error(f"cannot be in a portable artifact of StableHLO {spell_release(self._release)}: {reason}")

    def _plan(self, op: Operation) -> tuple[str, Attribute | None, Attributes]:
        """The name, the properties and the other attributes of what takes the op's place."""
        try:
            version = self._version_of(op)
            fields = spread(op)
            for name, value in fields.items():
                if name not in version.fields and value is not default_field(op, name):
                    raise ValueError(f"it has no '{name}'")
            own = {name: self._field(op, name, fields.get(name) or default_field(op, name)) for name in version.fields}
            others = {
                name: self._versioner.attribute(value)
                for name, value in op.attributes.items()
                if name not in op.spec.attributes
            }
        except ValueError as error:
            raise self._refusal(op, str(error)) from None
        return f"vhlo.{version.name}", DictAttr.of(own) if own else None, freeze(others)

    def _field(self, op: Operation, name: str, value: Attribute | None) -> Attribute:
        if value is None:
            raise ValueError(f"it needs '{name}'")
        if name == "api_version" and isinstance(value, IntegerAttr):
            return ApiVersion(value.value)
        if name == "backend_config" and isinstance(value, DictAttr) and self._release < _TYPED_CONFIGS:
            raise ValueError("its 'backend_config' must be a string")
        return self._versioner.attribute(value)

    def _version_of(self, op: Operation) -> OpVersion:
        versions = [each for each in HISTORY[op.name.partition(".")[2]] if each.since <= self._release]
        if not versions:
            raise ValueError("it has no such op")
        version = versions[-1]
        if version.name in ("all_gather_v1", "all_reduce_v1", "all_to_all_v1") and len(op.operands) != 1:
            raise ValueError("it takes just one operand")
        promotes = any(given.type.element is not made.type.element for given, made in zip(op.operands, op.results))
        if promotes and version.op in _REDUCTIONS and self._release < _PROMOTIONS:
            raise ValueError("its results must have the element types of its operands")
        return version


def _cast(user: Operation, index: int, type: Type) -> None:
    """`vhlo` has types of its own, so a value needs a cast on its way to or from another dialect."""
    cast = Operation.create(CAST, [user.operands[index]], [type], location=user.location)
    cast.move_before(user)
    user.set_operand(index, cast.result)
