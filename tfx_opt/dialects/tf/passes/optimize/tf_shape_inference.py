from __future__ import annotations

import re

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.transforms.shape_inference import ModuleInference
from tfx_opt.ir import DYNAMIC, DictAttr, IntegerAttr, Operation, Shape, SymbolTable, TensorType, Type
from tfx_opt.pipeline import module_pass

_SHAPES_HINT = "give one shape for each argument of @main, as in input-arg-shapes=8,?,3:4"


@module_pass("tf-shape-inference")
def infer_shapes(
    module: Operation,
    *,
    max_iterations: int = 10,
    input_arg_shapes: str = "",
    enable_stablehlo_propagation: bool = False,
) -> None:
    """Make the types of values as exact as their ops, constants and callers allow.

    Shapes flow through graphs, regions and calls, into functions whose callers agree, and into what resources and
    tensor lists hold. An op of another dialect that needs an operand's old type gets a cast. A module with no
    producer in its `tf.versions` attribute is left alone.

    `input-arg-shapes` first sets the shapes of the arguments of `@main`: sizes are separated by `,` and arguments
    by `:`, and `?` is an unknown size. `max-iterations` bounds the sweeps over one function.
    The results of a `tf.XlaCallModule` get the shapes that its module gives for its operands. With
    `enable-stablehlo-propagation`, that module is replaced by the one for these shapes.
    """
    shapes = [_parse_shape(module, text) for text in input_arg_shapes.split(":")] if input_arg_shapes else None
    versions = module.get_attr("tf.versions", DictAttr)
    if versions is None or not isinstance(versions.get("producer"), IntegerAttr):
        return
    inference = ModuleInference(module, max_iterations, rewrites_carried=enable_stablehlo_propagation)
    if shapes is not None:
        main = SymbolTable(module).get("main")
        if not isinstance(main, Func):
            raise module.plain_error("Input shapes provided but no `main` function found.")
        inference.set_arguments(main, _argument_types(main, shapes))
    inference.run()


def _parse_shape(module: Operation, text: str) -> Shape:
    if text == "*":
        raise module.plain_error("Missing input argument shapes").hint(_SHAPES_HINT)
    sizes = text.split(",") if text else []
    if not all(re.fullmatch(r"\?|-1|[0-9]{1,18}", size) for size in sizes):
        raise module.plain_error(f"'{text}' in input-arg-shapes is not a shape").hint(_SHAPES_HINT)
    return tuple([DYNAMIC if size == "?" else int(size) for size in sizes])


def _argument_types(main: Func, shapes: list[Shape]) -> list[Type]:
    inputs = main.type.inputs
    if len(shapes) != len(inputs):
        problem = f"input-arg-shapes has {len(shapes)} shapes, but @main has {len(inputs)} arguments"
        raise main.plain_error(problem).hint(_SHAPES_HINT)
    for index, (type, shape) in enumerate(zip(inputs, shapes)):
        if not isinstance(type, TensorType) or type.rank not in (None, len(shape)):
            raise main.plain_error(
                f"argument #{index} has type '{type}', which cannot take a shape of rank {len(shape)}"
            )
    return [TensorType(shape, type.element) for type, shape in zip(inputs, shapes)]
