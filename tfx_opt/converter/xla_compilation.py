"""Compiles a `@main` of `tf` ops for XLA as TensorFlow's runtime does, and describes the call that it then needs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.data_types import ELEMENTS_BY_NAME
from tfx_opt.dialects.tf.ops.sharding import SHARDING, SHARDING_V2
from tfx_opt.dialects.tf.ops.tf_type import HandleType
from tfx_opt.dialects.tf.transforms.shape_inference.driver import ModuleInference
from tfx_opt.formats.hlo.boundary import ALIASED_RESULT, argument_titles
from tfx_opt.formats.hlo.builder import blaming
from tfx_opt.formats.hlo.program import Program
from tfx_opt.formats.hlo.shapes import shape_of, spell, tuple_of
from tfx_opt.formats.hlo.shardings import sharding_in
from tfx_opt.ir import I32, DictAttr, IntegerAttr, Shape, SymbolTable, TensorType, Type
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.ir.storage import is_handle
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.pipeline.manager import PassManager
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.shapes.dims import same_shape

_MOST_SWEEPS = 10
_OUT_OF_GRAPHS = """
    tf-executor-graph-pruning, tf-functionalize-control-flow, tf-executor-to-functional-conversion, tf-standard-pipeline
"""


class Argument(NamedTuple):
    """What the caller knows of an argument. For a variable, the shape and the element are those of its value."""

    shape: Shape | None = None
    element: Type | None = None
    is_variable: bool | None = None


def main_of(module: Module) -> Func:
    main = SymbolTable(module).get("main")
    if not isinstance(main, Func) or main.is_declaration:
        raise module.plain_error("there is no function @main to compile").hint("tfx-convert takes any signature")
    return main


def compile_for_xla(module: Module, arguments: Sequence[Argument]) -> None:
    """Lower the module in place. A variable becomes its value, and also a result if it is written."""
    main = main_of(module)
    _take_shardings(main)
    described = zip(main.type.inputs, arguments, argument_titles(main))
    types = [_refined(declared, known, main, title) for declared, known, title in described]
    inference = ModuleInference(module, _MOST_SWEEPS, is_thorough=True)
    inference.set_arguments(main, types)
    inference.run()
    if module.get_attr("tf.versions", DictAttr) is None:  # No shape is inferred without it.
        module.set_attr("tf.versions", {"producer": IntegerAttr(0, I32)})
    first = [_OUT_OF_GRAPHS] if any(module.walk("tf_executor.graph")) else []
    with avoiding_hazards():
        PassManager(parse_pipeline(",".join([*first, "tf-to-hlo-pipeline"]))).run(module)


def _take_shardings(main: Func) -> None:
    """An imported graph has those of its `_Arg` and `_Retval` nodes under TensorFlow's name."""
    arguments, results = main.argument_attrs(), main.result_attrs()
    titles = [*argument_titles(main), *[f"result {index} of @main" for index in range(len(results))]]
    for attributes, title in zip([*arguments, *results], titles):
        if sharding := attributes.get(f"tf.{SHARDING_V2}") or attributes.get(f"tf.{SHARDING}"):
            attributes.setdefault("mhlo.sharding", sharding)
        with blaming(main, f"{title}:"):
            sharding_in(attributes)
    main.set_argument_attrs(arguments)
    main.set_result_attrs(results)


def _refined(declared: Type, known: Argument, main: Func, title: str) -> Type:
    if known.is_variable not in (None, is_handle(declared)):
        kind = "a resource" if known.is_variable else "a parameter"
        raise main.plain_error(f"{title} has the type '{declared}', so it cannot be {kind}")
    handle = declared.element
    if not is_handle(declared) or not isinstance(handle, HandleType):
        return _refined_tensor(declared, known, main, title) if isinstance(declared, TensorType) else declared
    if handle.subtypes:
        held = handle.subtypes[0]
    elif known.element is not None:
        held = TensorType(None, known.element)
    else:
        return declared
    return TensorType((), handle.with_subtypes([_refined_tensor(held, known, main, title)]))


def _refined_tensor(declared: TensorType, known: Argument, main: Func, title: str) -> TensorType:
    if known.element not in (None, declared.element):
        raise main.plain_error(f"{title} holds '{declared.element}', not '{known.element}'")
    if known.shape is None:
        return declared
    if not shapes_are_compatible(declared.shape, known.shape):
        raise main.plain_error(f"{title} is a '{declared}', which cannot have the shape {list(known.shape)}")
    return declared.with_shape(same_shape(declared.shape, known.shape))


def describe_call(main: Func, program: Program) -> str:
    """The comments that tf-mlir-translate puts after the text. They are the fields of `XlaCompilationResult`."""
    inputs, results = main.type.inputs, main.body.terminator.operand_types
    marks = [attributes.get(ALIASED_RESULT) for attributes in main.argument_attrs()]
    updates = {mark.value: index for index, mark in enumerate(marks) if isinstance(mark, IntegerAttr)}
    lines = [
        f"InputMapping {{{', '.join(map(str, range(len(inputs))))}}}",
        *[f"XlaInputShape {spell(shape, False)}" for shape in program.parameter_shapes],
        f"XlaOutputShape {spell(tuple_of(map(shape_of, results)), False)}",
        *[f"XlaOutputDescription {_describe(type)}" for index, type in enumerate(results) if index not in updates],
        *[
            f"ResourceUpdate input_index={updates[each]} {_describe(results[each])} modified"
            for each in sorted(updates)
        ],
    ]
    return "\n" + "".join([f"// {line}\n" for line in lines])


def _describe(type: Type) -> str:
    names = [name for name, element in ELEMENTS_BY_NAME.items() if element is type.element]
    name = names[0].removeprefix("DT_").lower() if names else str(type.element)
    return f"type={name} shape=({', '.join(map(str, shape_of(type).sizes))})"
