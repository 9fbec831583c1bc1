from __future__ import annotations

from tfx_opt.analysis.calls import callee_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.entry_points import entry_functions, partitioned_calls_from
from tfx_opt.dialects.tf.ops.markers import COMPILE_DEVICE_TYPE, device_and_markers
from tfx_opt.dialects.tf.transforms.clusters import OUTLINED_NAME
from tfx_opt.dialects.tf.transforms.wrapping import CLUSTER, wrap_ops
from tfx_opt.ir import AttributeLike, Builder, Operation, SymbolTables
from tfx_opt.pipeline import module_pass


@module_pass("tf-xla-cluster-formation")
def cluster_compiled_calls(module: Module) -> None:
    """Wrap in a `tf_device.cluster` each outermost partitioned call that has `_xla_compile_device_type`.

    The search starts at the entry functions. The partitioned calls on the way run asynchronously, so
    their callees get `tf._noinline`.
    """
    symbols = SymbolTables()
    for call in partitioned_calls_from(entry_functions(module), symbols, stop_at=_is_compiled):
        if _is_compiled(call):
            attributes: dict[str, AttributeLike] = {
                OUTLINED_NAME: call.get_symbol("f") or "",
                "allow_soft_placement": True,
            }
            wrap_ops(Builder.before(call), CLUSTER, [call], {**device_and_markers(call), **attributes}, call.results)
        elif callee := callee_of(call, symbols):
            callee.set_attr("tf._noinline", True)


def _is_compiled(call: Operation) -> bool:
    return COMPILE_DEVICE_TYPE in call.attributes
