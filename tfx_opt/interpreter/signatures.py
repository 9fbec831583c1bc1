"""Finds a signature again in the `@main` that `quant-insert-main-function` has merged it into."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.entry_function import entry_names
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Route, Runner

MERGER = "quant-insert-main-function"


class MergedSignature:
    """Made at once after the merge, while `function` still names its tensors."""

    def __init__(self, function: Func) -> None:
        runner = Runner(function, Program())
        self._prefix = f"{function.symbol}_"
        self._arguments = runner.inputs.arguments
        self._updates = runner.updates
        self._feeds, self._fetches = entry_names(function, "inputs"), entry_names(function, "outputs")

    def route_through(self, main: Func) -> Route | None:
        """None if a session could not ask `main` for it."""
        arguments = self._places(self._feeds, entry_names(main, "inputs")[: len(main.arguments)])
        results = self._places(self._fetches, entry_names(main, "outputs")[: len(main.type.results)])
        if arguments is None or not results:
            return None
        return Route(dict(zip(arguments, self._arguments)), results, self._updates)

    def _places(self, names: list[str], merged: list[str]) -> list[int] | None:
        """If any two signatures name a tensor alike, all names get a prefix."""
        places = {name: index for index, name in enumerate(merged)}
        for prefix in (self._prefix, ""):
            if all(prefix + name in places for name in names):
                return [places[prefix + name] for name in names]
        return None
