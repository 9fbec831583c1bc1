"""The files of a SavedModel, as constants that name them or hold their lines."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.analysis.effects import may_have_side_effects
from tfx_opt.analysis.forwarding import origin_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import STRING, is_resource
from tfx_opt.dialects.tf.ops.variables import ASSIGN, HANDLE, READ, variable_name
from tfx_opt.dialects.tf.ops.vocabulary import LINE_NUMBER, WHOLE_LINE
from tfx_opt.ir import I64, Builder, DenseElementsAttr, DenseStringsAttr, Operation, TensorType, TypeAttr, Value
from tfx_opt.ir.interfaces import Likeness
from tfx_opt.ir.spelling import from_bytes, to_bytes
from tfx_opt.ir.symbols import references_of
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet

FROM_TEXT_FILE = "tf.InitializeTableFromTextFileV2"


def new_path_constant(asset: Operation, folder: str, shape: tuple[int, ...] = ()) -> Operation:
    """A `tf.Const` that is in no block yet. An asset's file name is relative to the model's `folder`."""
    path = posixpath.join(folder, asset.get_str("filename") or "")
    value = DenseStringsAttr(TensorType(shape, STRING), (to_bytes(path),))
    return Operation.create("tf.Const", (), [value.type], {"value": value}, location=asset.location)


def import_vocabularies(function: Func, read: Callable[[str], list[bytes]], folder: str = "") -> None:
    """Fill from constants each table that maps the lines of a file to their numbers.

    `read` gives the lines of a path, or raises `OSError`. With a `folder`, the file is among that model's assets.
    """
    ops = list(function.walk(FROM_TEXT_FILE))
    stored = _values_read_back(function) if ops else {}
    found = [(op, name) for op in ops if (name := _vocabulary_file(op, stored)) is not None]
    for op, name in found:
        path = posixpath.join(folder, "assets", posixpath.basename(name)) if folder else name
        try:
            words = _checked_words(op, read(path), path)
        except OSError as error:
            problem = f"cannot open input file '{path}': {error.strerror}"
            raise op.error(f"failed to open vocabulary file ({path}): {problem}") from None
        first = op.get_int("offset") or 0
        keys = DenseStringsAttr(TensorType((len(words),), STRING), tuple(words))
        numbers = DenseElementsAttr.of(TensorType((len(words),), I64), range(first, first + len(words)))
        build = Builder.before(op)
        constants = [build("arith.constant", type=value.type, value=value) for value in (keys, numbers)]
        build.op("tf.LookupTableImportV2", [op.operands[0], *constants])
        op.erase()
    if found:
        apply_rules(function, RuleSet())  # As in TensorFlow: constants move to the top, and the file's name goes.


def _values_read_back(function: Func) -> dict[Value, Value]:
    """What each read gives that follows an assignment. TF2 passes an asset's path through a variable in this way."""
    held: dict[tuple[str | None, ...], Value] = {}
    read: dict[Value, Value] = {}
    for op in function.body.ops:
        handle = origin_of(op.operands[0], Likeness.SAME_RESOURCE).defined_by(HANDLE) if op.operands else None
        name = variable_name(handle) if handle else None
        if op.name == ASSIGN and name:
            held[name[:2]] = op.operands[1]
        elif op.name == READ and name and name[:2] in held:
            read[op.result] = held[name[:2]]
        elif op.name not in (READ, FROM_TEXT_FILE) and _may_write_variables(op):
            held.clear()
    return read


def _may_write_variables(op: Operation) -> bool:
    runs_code = op.regions or references_of(op)
    return bool(runs_code) or (may_have_side_effects(op) and any(is_resource(each.type) for each in op.operands))


def _vocabulary_file(op: Operation, stored: Mapping[Value, Value]) -> str | None:
    """A table with keys of another type would parse each line."""
    table = origin_of(op.operands[0], Likeness.SAME_RESOURCE).op
    path = origin_of(op.operands[1])
    name = constant_tensor(origin_of(stored.get(path, path)))
    if (op.get_int("key_index"), op.get_int("value_index")) != (WHOLE_LINE, LINE_NUMBER):
        return None
    if table is None or table.attributes.get("key_dtype") is not TypeAttr(STRING):
        return None
    return from_bytes(name.values[0]) if isinstance(name, DenseStringsAttr) and name.size == 1 else None


def _checked_words(op: Operation, lines: list[bytes], path: str) -> list[bytes]:
    """What the op would refuse when it ran is refused now."""
    size = op.get_int("vocab_size")
    count = len(lines) if size is None or size < 0 else size
    if len(lines) < max(count, 1):
        raise op.error(f"needs {max(count, 1)} lines, but '{path}' has {len(lines)}")
    words = lines[:count]
    if b"" in words:
        raise op.error(f"finds that line {words.index(b'') + 1} of '{path}' is empty")
    return words
