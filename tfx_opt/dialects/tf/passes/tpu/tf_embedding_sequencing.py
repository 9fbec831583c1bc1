from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.tpu.embedding_loop import find_embedding_loop, marked_ops
from tfx_opt.dialects.tf.transforms.tpu.embedding_stages import build_call, make_cluster, split_into_stages
from tfx_opt.ir import Builder, SymbolTable, Value, erase_all
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.outline import copy_into_function
from tfx_opt.rewrite.regions import substitute

_NAMES = ("_func_non_tpu", "_func_sc_forward", "_func_core_tpu", "_func_sc_backward")


@module_pass("tf-embedding-sequencing")
def sequence_stages(module: Module) -> None:
    """Split the body of a training loop with embeddings into four functions, which it calls in turn.

    They hold the host's own ops, the lookups, the dense model, and the updates of the tables. Ops marked
    with `_embedding_pipelining` seed the second and the fourth. The last three become separate clusters.
    """
    if not (marked := marked_ops(module)):
        return
    found = find_embedding_loop(module, marked)
    stages = split_into_stages(found)
    table, end = SymbolTable(module), found.body.body.terminator
    results: dict[Value, Value] = {}
    for name, stage in zip(_NAMES, stages):
        function = copy_into_function(stage.ops, name, stage.inputs, stage.outputs, module.location)
        table.insert(function)
        if stage.ops and stage is not stages.host:
            make_cluster(function.body, found, found.cluster + function.symbol)
        arguments = [results.get(value, value) for value in stage.inputs]
        results.update(zip(stage.outputs, build_call(Builder.before(end), function, arguments)))
    substitute([end], results)
    erase_all([*found.settings, *[op for stage in stages for op in stage.ops]])
