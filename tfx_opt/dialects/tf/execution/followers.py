"""How the semantics check follows the passes that merge signatures, or drop the order of effects for a while."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.entry_function import entry_names
from tfx_opt.interpreter.extension import FOLLOWERS, Follower
from tfx_opt.interpreter.program import Program
from tfx_opt.interpreter.runner import Route, Runner

_DROPS_ORDER, _RESTORES_ORDER = "tf-executor-split-into-island-per-op", "tf-executor-update-control-dependencies"


@FOLLOWERS(_DROPS_ORDER)
class _Unordered(Follower):
    is_waiting = True
    hint = f"{_DROPS_ORDER} drops the order of effects, which {_RESTORES_ORDER} restores"

    def after(self, pass_name: str) -> None:
        self.is_waiting &= pass_name != _RESTORES_ORDER

    def blame(self, passes: Sequence[str]) -> str | None:
        return _RESTORES_ORDER if passes[0] == _DROPS_ORDER and _RESTORES_ORDER in passes else None


@FOLLOWERS("quant-insert-main-function")
class _Merged(Follower):
    """Finds each signature again in `@main`."""

    def __init__(self, functions: Mapping[str, Func]) -> None:
        merged = {symbol: each for symbol, each in functions.items() if not each.is_public}
        programs = {module: Program(module) for module in {each.parent for each in merged.values()} if module}
        self._signatures = {
            symbol: _MergedSignature(each, programs[each.parent]) for symbol, each in merged.items() if each.parent
        }
        self.is_lenient = bool(self._signatures)  # On the way to a graph, they share an island for a while.

    def find(self, symbol: str, functions: Mapping[str, Func]) -> tuple[Func | None, Route | None] | None:
        if symbol not in self._signatures:
            return None
        main = functions.get("main")
        return main, self._signatures[symbol].route_through(main) if main else None


class _MergedSignature:
    """Made at once after the merge, while `function` still names its tensors."""

    def __init__(self, function: Func, program: Program) -> None:
        runner = Runner(function, program)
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
