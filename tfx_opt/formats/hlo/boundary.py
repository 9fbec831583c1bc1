"""What a program tells its caller about the entry's arguments and results: names, layouts and shared buffers."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.formats.hlo import fields
from tfx_opt.formats.hlo.builder import blaming
from tfx_opt.formats.hlo.program import Field
from tfx_opt.formats.hlo.shapes import NotHloError, Shape, shape_of
from tfx_opt.ir import ArrayAttr, Attribute, DenseElementsAttr, IntegerAttr, StringAttr, TensorType, Type
from tfx_opt.ir.elements import element_bytes
from tfx_opt.ir.locations import node_name
from tfx_opt.ir.spelling import printable

ALIASED_RESULT = "tf.aliasing_output"
"""On an argument: the index of the result that may take over its buffer."""


def argument_names(function: Func) -> list[str]:
    """A signature's keys, or the names of the nodes. Empty where there is neither."""
    names = []
    for argument, attributes in zip(function.arguments, function.argument_attrs()):
        path = attributes.get("tf_saved_model.index_path")
        keys = [key.value for key in path if isinstance(key, StringAttr)] if isinstance(path, ArrayAttr) else []
        names.append("/".join(keys) or node_name(argument.location) or "")
    return names


def argument_titles(function: Func) -> list[str]:
    """How messages refer to each."""
    names = [f" ('{printable(name)}')" if name else "" for name in argument_names(function)]
    return [f"argument {index}{name} of @{function.symbol}" for index, name in enumerate(names)]


def laid_out_arguments(module: Module, main: Func) -> list[Shape]:
    listed = module.get_list("mhlo.xla_entry_computation_parameter_layouts", Attribute) or []
    with blaming(main):
        return _laid_out(list(map(shape_of, main.type.inputs)), main.argument_attrs(), listed)


def laid_out_results(module: Module, main: Func) -> list[Shape]:
    listed = module.get_list("mhlo.xla_entry_computation_result_layout", Attribute) or []
    if len(listed) == 1 and isinstance(listed[0], ArrayAttr):
        listed = list(listed[0])
    with blaming(main):
        return _laid_out(list(map(shape_of, main.body.terminator.operand_types)), main.result_attrs(), listed)


def _laid_out(
    shapes: list[Shape], attributes: Sequence[Mapping[str, Attribute]], listed: list[Attribute]
) -> list[Shape]:
    """JAX gives a layout to each argument or result. XLA's importer lists them all on the module."""
    for index, own in enumerate(attributes):
        mode = own.get("mhlo.layout_mode")
        if isinstance(mode, StringAttr) and mode.value not in ("default", "auto"):
            if not re.fullmatch(r"\{[0-9, ]{0,999}\}", mode.value):
                raise NotHloError(f"has the layout {mode}, but only an order of axes such as {{0,1}} can be written")
            shapes[index] = shapes[index].with_layout(list(map(int, re.findall("[0-9]+", mode.value))))
        elif index < len(listed) and isinstance(order := listed[index], DenseElementsAttr):
            shapes[index] = shapes[index].with_layout(order.ints())
    return shapes


def module_fields(module: Module, main: Func, tuple_arguments: bool, tuple_result: bool) -> list[Field]:
    def place(argument: int) -> tuple[int, list[int]]:
        return (0, [argument]) if tuple_arguments else (argument, [])

    texts, entries = [], []
    for result, argument in _aliases(main).items():
        (parameter, inside), output = place(argument), [result] if tuple_result else []
        texts.append(f"{fields.braced(output)}: ({parameter}, {fields.braced(inside)}, may-alias)")
        entry = {"output_shape_index": output, "parameter_number": parameter, "parameter_shape_index": inside}
        entries.append(entry | {"kind": "MAY_ALIAS"})
    donors = [place(index) for index, own in enumerate(main.argument_attrs()) if _is_donated(own)]
    counts = {
        "replica_count": module.get_int("mhlo.num_replicas"),
        "num_partitions": module.get_int("mhlo.num_partitions"),
    }
    return [
        _listing("input_output_alias", texts, entries),
        _listing(
            "buffer_donor",
            [f"({parameter}, {fields.braced(inside)})" for parameter, inside in donors],
            [{"parameter_number": parameter, "parameter_shape_index": inside} for parameter, inside in donors],
        ),
        # The proto leaves these to the options of the compilation.
        *[Field(f"{name}={count}", {}) for name, count in counts.items() if count and count > 1],
    ]


def _listing(name: str, texts: Sequence[str], entries: Sequence[object]) -> Field:
    return Field(f"{name}={{ {', '.join(texts)} }}", {name: {"entries": entries}}) if entries else fields.NOTHING


def _is_donated(attributes: Mapping[str, Attribute]) -> bool:
    mark = attributes.get("jax.buffer_donor")
    return isinstance(mark, IntegerAttr) and bool(mark.value) and ALIASED_RESULT not in attributes


def _aliases(main: Func) -> dict[int, int]:
    """By each result that has one, the argument whose buffer it may take."""
    aliases: dict[int, int] = {}
    results = main.body.terminator.operand_types
    for index, (attributes, title) in enumerate(zip(main.argument_attrs(), argument_titles(main))):
        if (result := attributes.get(ALIASED_RESULT)) is None:
            continue
        if not isinstance(result, IntegerAttr) or not 0 <= result.value < len(results) or result.value in aliases:
            raise main.plain_error(f"{title} has {ALIASED_RESULT} = {result}, which is no result of its own")
        given, taken = main.type.inputs[index], results[result.value]
        if given is not taken and _bytes_in(given) != _bytes_in(taken):
            raise main.plain_error(f"{title} is '{given}', so a result of type '{taken}' cannot take its buffer")
        aliases[result.value] = index
    return dict(sorted(aliases.items()))


def _bytes_in(type: Type) -> int | None:
    return math.prod(shape_of(type).sizes) * element_bytes(type.element) if isinstance(type, TensorType) else None
