from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import PATH_TYPE, SAVE_FUNCTION, SAVE_OP
from tfx_opt.dialects.tf.transforms.islands import only_graph
from tfx_opt.dialects.tf.transforms.main_graph import add_target, copy_nodes, file_prefix, require_main
from tfx_opt.ir import SymbolTable
from tfx_opt.pipeline import module_pass


@module_pass("quant-merge-save-function-ops-to-main")
def merge_save_function(module: Module) -> None:
    """Move the nodes of `@tf_quant__save` into the graph of `@main`.

    They take the checkpoint's path from the input `__tf_file_prefix`, which is added if `@main` lacks
    it, and are run through an Identity of that path named `tf_quant__save_op`.
    """
    main, save = require_main(module), SymbolTable(module).get(SAVE_FUNCTION)
    if not isinstance(save, Func):
        return
    if (source := only_graph(save)) and (graph := only_graph(main)):
        if save.type.inputs != (PATH_TYPE,) or source.results:
            raise save.error(f"must take the file prefix as its one '{PATH_TYPE}', and fetch only control outputs")
        prefix = file_prefix(main)
        controls = copy_nodes(source, graph, {save.arguments[0]: prefix})
        add_target(graph, SAVE_OP, "tf.Identity", [prefix], controls)
    elif save.is_declaration or save.body.first is not save.body.last:
        save.advise("@tf_quant__save is dropped: it and @main must each be a single tf_executor.graph to be merged")
    if not CallGraph(module).use_count(save):
        save.erase()
