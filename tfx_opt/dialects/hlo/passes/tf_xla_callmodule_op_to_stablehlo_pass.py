from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE, convention_of, is_serialized, main_of
from tfx_opt.dialects.hlo.transforms.module_packing import Unpacker
from tfx_opt.dialects.hlo.transforms.module_specialising import erase_assertions, module_to_run, specialise
from tfx_opt.dialects.hlo.transforms.refinement import has_open_sizes
from tfx_opt.ir import Attribute, Builder, DenseElementsAttr, IntegerType, Operation, SymbolRefAttr, Type, Value
from tfx_opt.ir.symbols import in_same_scope
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.pipeline import module_pass

_POLYMORPHIC = "jax.uses_shape_polymorphism"


@module_pass("tf-xla-callmodule-op-to-stablehlo-pass")
def call_modules_directly(module: Module, *, drop_assertions: bool = False) -> None:
    """Replace each serialized `tf.XlaCallModule` with a call of the StableHLO that it carries.

    If the sizes of the operands are all known, the open ones in that program are fixed, and its assertions about
    them are checked now. `drop-assertions` leaves out those that remain, which only JAX and TensorFlow can compile.
    Of a module for several platforms the CPU's part runs, or else the first one's.
    An op that calls back into TensorFlow stays.
    """
    unpacker = Unpacker(module)
    for call in [op for op in in_same_scope(module) if op.name == CALL_MODULE and is_serialized(op)]:
        if call.get_list("function_list", Attribute):
            continue
        carried = module_to_run(call)
        specialise(call, carried, call.operand_types)
        if drop_assertions and erase_assertions(carried):
            call.advise("its checks of shapes are left out, so the new model accepts inputs that the source refuses")
        if has_open_sizes(main_of(carried).type.inputs):
            module.set_attr(_POLYMORPHIC, True)
        _call_directly(call, unpacker.move_in(call, carried))


def _call_directly(call: Operation, entry: Func) -> None:
    build, convention, inputs = Builder.before(call), convention_of(call, entry), entry.type.inputs
    arguments = []
    if convention.platform is not None:
        if inputs[0].shape != () or not isinstance(inputs[0].element, IntegerType):
            raise call.error("is for several platforms, so its module must first take the index of one")
        index = DenseElementsAttr.of(inputs[0], [convention.platform])
        arguments.append(build("stablehlo.constant", type=inputs[0], value=index))
    arguments += [build("stablehlo.create_token", type=type) for type in entry.type.results[: convention.tokens]]
    arguments += [_cast(call, *pair) for pair in zip(call.operands, inputs[convention.hidden_arguments :])]
    direct = build.op("func.call", arguments, entry.type.results, {"callee": SymbolRefAttr(entry.symbol)})
    call.replace_with([_cast(call, *pair) for pair in zip(direct.results[convention.tokens :], call.result_types)])


def _cast(call: Operation, value: Value, type: Type) -> Value:
    if value.type is type:
        return value
    if value.type.element is not type.element or not shapes_are_compatible(value.type.shape, type.shape):
        raise call.error(f"passes a '{value.type}' where a '{type}' is needed")
    return Builder.before(call)("tf.Cast", value, type=type, Truncate=False)
