"""How TensorFlow's models are called: as a session does, by feeds and fetches, after their initializers."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.execution.inputs import describe
from tfx_opt.dialects.tf.execution.selection import select_node, select_results
from tfx_opt.dialects.tf.execution.wiring import Wiring
from tfx_opt.dialects.tf.ops.tf_executor import Graph
from tfx_opt.dialects.tf.ops.tf_saved_model import exported_names, initializers
from tfx_opt.interpreter.extension import CONVENTIONS, Convention, Selection
from tfx_opt.interpreter.inputs import Inputs
from tfx_opt.interpreter.program import Program
from tfx_opt.ir import Operation


class _Session(Convention):
    main_signature = "serving_default"

    def initializers(self, module: Operation) -> list[Func]:
        return list(initializers(module))

    def signature_names(self, function: Func) -> list[str]:
        return exported_names(function)

    def describe(self, inputs: Inputs) -> None:
        describe(inputs)

    def select(self, inputs: Inputs, results: Sequence[int] | None) -> tuple[list[Selection], Selection] | None:
        function, names = inputs.function, inputs.merged_initializers
        return [select_node(function, name) for name in names], select_results(function, results, names)

    def needed_nodes(self, op: Operation, program: Program) -> Collection[Operation] | None:
        return program.plan(op, Wiring).nodes if isinstance(op, Graph) else None


CONVENTIONS("tf", "tf_device", "tf_executor", "tf_saved_model")(_Session())
