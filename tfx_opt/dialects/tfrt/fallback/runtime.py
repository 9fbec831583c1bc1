"""Runs the TensorFlow op that an `executeop` names, on the interpreter's kernel for it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeAlias

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfrt.execution.state import Context, Values
from tfx_opt.dialects.tfrt.fallback.nodes import rebuild_op
from tfx_opt.dialects.tfrt.fallback.ops import from_pairs
from tfx_opt.interpreter.entries import find_entry
from tfx_opt.interpreter.extension import HANDLERS
from tfx_opt.interpreter.files import ReadableFiles
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Runner
from tfx_opt.interpreter.running import DEFAULT_MAX_STEPS
from tfx_opt.interpreter.session import Session
from tfx_opt.ir import ArrayAttr, Block, Builder, DiagnosticError, Operation, Region
from tfx_opt.ir.spec import FEED
from tfx_opt.ir.verifier import verify
from tfx_opt.kernels.evaluation import BoundKernel
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import has_type, type_of
from tfx_opt.numerics.errors import KernelError, require

_Compute: TypeAlias = Callable[[Values, RunState], Values]


class Runtime:
    """TensorFlow's part of a run."""

    def __init__(self) -> None:
        self.created: dict[int, str] = {}
        """By key, the name of each op that `createop` has declared."""
        self.resources: dict[int, object] = {}
        self._state: RunState | None = None
        self._bound: dict[Hashable, tuple[Operation, _Compute]] = {}

    def execute(
        self, context: Context, key: Hashable, name: str, pairs: ArrayAttr, operands: Values, result_count: int
    ) -> Values:
        """Ops that have one key are one node, and so share the state that it owns."""
        if self._state is None:
            self._state = RunState(context.run.seed, may_read=ReadableFiles(context.run.folder, (), {}))
        node = key, name, pairs, len(operands), result_count
        try:
            if node not in self._bound:
                if (entries := from_pairs(pairs)) is None:
                    raise KernelError("needs its attributes as pairs of a name and a value")
                op = rebuild_op(name, entries, len(operands), result_count, context.kernel.location)
                self._bound[node] = op, _bind(op)
            op, compute = self._bound[node]
            _check_operands(op, operands)
            return compute(operands, self._state)
        except KernelError as error:
            raise KernelError(f"'{name}' op {error}") from None
        except DiagnosticError as error:
            raise KernelError(error.diagnostics[0].message) from None
        finally:
            sys.stderr.writelines(self._state.printed)
            self._state.printed.clear()


def _check_operands(op: Operation, operands: Values) -> None:
    """A file does not say what its inputs are, so this is where one of the wrong type shows."""
    for index, (value, type) in enumerate(zip(operands, op.operand_types)):
        if not has_type(value, type):
            raise KernelError(f"needs '{type.element}' elements in operand #{index}, but got '{type_of(value)}'")


def _bind(op: Operation) -> _Compute:
    if FEED in op.spec.traits:
        require(op.operands, "is not fed: make it an argument of its function")
        return lambda operands, state: operands
    if op.name in HANDLERS:
        program = Program(_module_of(op))
        return partial(_interpret, Runner(find_entry(program, None), program))
    return BoundKernel(op)


def _module_of(op: Operation) -> Module:
    """For an op that carries a program, as `tf.XlaCallModule` does, and so needs the whole interpreter."""
    main = Func.build("main", op.operand_types, op.result_types, private=False, location=op.location)
    build = Builder(main.body, location=op.location)
    build.op("func.return", build.insert(op.clone(dict(zip(op.operands, main.arguments)))).results)
    module = Module.create("builtin.module", regions=[Region(Block())], location=op.location)
    module.body.append(main)
    verify(module)
    return module


def _interpret(runner: Runner, operands: Values, state: RunState) -> Values:
    inputs = {f"in{index}": operand for index, operand in enumerate(operands)}
    return runner.run(inputs, Session(state), DEFAULT_MAX_STEPS).results
