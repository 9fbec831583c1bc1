from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.dialects.tfrt import RETURN
from tfx_opt.dialects.tfrt.fallback.ops import COST_THRESHOLD
from tfx_opt.dialects.tfrt.passes.tf_to_tfrt.functions import ModuleLowering
from tfx_opt.dialects.tfrt.passes.tf_to_tfrt.legality import check_module
from tfx_opt.pipeline import module_pass


@module_pass("tf-to-tfrt")
def lower_to_tfrt(
    module: Module,
    *,
    enable_while_parallel_iterations: bool = False,
    tfrt_cost_threshold: int = 1,
    tfrt_merge_inter_dependent_streams: bool = False,
    target_tpurt: bool = False,
    tpu_use_core_selector: bool = True,
) -> None:
    """Lower functions of `tf` ops to kernels of TFRT, which a BEF file can hold.

    Each function gains a chain as its first argument and its first result. An op becomes a
    `tfrt_fallback_async.executeop`, or on a GPU a `corert.executeop`, and `@_tfrt_fallback_init` declares each by its
    key. An op with effects takes the chains of those that it must follow, and of no others. Calls, branches and loops
    become those of `tfrt`. Graphs, regions, reference variables and `tf_saved_model` are refused:
    `tf-executor-to-tfrt-pipeline` lowers those first.

    Tensor arrays are ordered by their flows alone, with a warning. `--safe` gives them chains.

    `enable-while-parallel-iterations` keeps each loop's `parallel_iterations`, which is otherwise 1. The two
    `tfrt-` options become attributes of the module. The two for TPUs change nothing: ops on a TPU fall back like any.
    """
    if {end.name for function in functions_in(module) for end in function.returns} == {RETURN}:
        return
    check_module(module)
    ModuleLowering(module, enable_while_parallel_iterations).run()
    module.set_attr(COST_THRESHOLD, tfrt_cost_threshold)
    module.set_attr("tfrt.merge_inter_dependent_streams", tfrt_merge_inter_dependent_streams)
