from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE, is_serialized, main_of
from tfx_opt.dialects.hlo.transforms.direct_calls import call_directly
from tfx_opt.dialects.hlo.transforms.module_packing import Unpacker
from tfx_opt.dialects.hlo.transforms.module_specialising import erase_assertions, module_to_run, specialise
from tfx_opt.dialects.hlo.transforms.refinement import has_open_sizes
from tfx_opt.ir import Attribute
from tfx_opt.ir.symbols import in_same_scope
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
        call_directly(call, unpacker.move_in(call, carried))
