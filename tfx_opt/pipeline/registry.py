"""Registers passes, and finds them by name.

The pass `some-name` lives in `tfx_opt/passes/<any folder>/some_name.py`, so no list of passes is
kept, and a run imports only those that it uses.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.pipeline.plugins import load_installed_plugins
from tfx_opt.pipeline.unknown_names import missing_pass_message, typo_advice

Scalar = bool | int | float | str | None
OptionValue = Scalar | tuple[Scalar, ...] | list[Scalar]
Function = TypeVar("Function", bound=Callable[..., Any])

MODULE, FUNCTION, ANY = "builtin.module", "func.func", "any"

RENAMED = {
    "print-op-graph": "view-op-graph",
    "tf-cluster-tpu-bridge-v2": "tf-replicated-clustering-bridge-v2",
    "tf-graph-export": "tf-dialect-to-executor-v1",
    "tf-tpu-bridge": "tf-replicated-clustering-bridge-v2",
    "tf-tpu-extract-head-tail-outside-compilation": "tf-extract-head-tail-outside-compilation",
    "tf-tpu-extract-outside-compilation": "tf-extract-outside-compilation",
}


class Pass(NamedTuple):
    name: str
    function: Callable[..., Any]
    anchor: str | None
    """The op that it runs on. A named pipeline has none: its function returns a pipeline string."""

    @property
    def defaults(self) -> dict[str, OptionValue]:
        """The options, which are the function's keyword-only parameters."""
        return {name.replace("_", "-"): value for name, value in (self.function.__kwdefaults__ or {}).items()}

    @property
    def description(self) -> str:
        from inspect import cleandoc

        return cleandoc(self.function.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.description.partition("\n\n")[0].replace("\n", " ")


_passes: dict[str, Pass] = {}


def _register(name: str, anchor: str | None) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        owner = _passes[name].function.__module__ if name in _passes else _built_in().get(name)
        if owner not in (None, function.__module__):
            raise PipelineError(f"the pass '{name}' is already defined in {owner}")
        _passes[name] = Pass(name, function, anchor)
        return function

    return decorate


def function_pass(name: str) -> Callable[[Function], Function]:
    """Register a pass that is called with each function that has a body, and changes only that function.

    Keyword-only parameters are its options. Each needs a default, and is read as its annotation says: a bool,
    int, float, str or `Literal`, a list or tuple of one of them, or `X | None`.
    """
    return _register(name, FUNCTION)


def module_pass(name: str) -> Callable[[Function], Function]:
    """Register a pass that is called with the module."""
    return _register(name, MODULE)


def any_op_pass(name: str) -> Callable[[Function], Function]:
    """Register a pass that is called with the module or with each function, as the pipeline nests it."""
    return _register(name, ANY)


def pipeline(name: str) -> Callable[[Function], Function]:
    """Register a named pipeline. The function takes its options and returns a pipeline string."""
    return _register(name, None)


@cache
def _built_in() -> dict[str, str]:
    root = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    return {
        file.removesuffix(".py").replace("_", "-"): os.path.join(folder[len(root) + 1 :], file[:-3]).replace(
            os.sep, "."
        )
        for top in ("passes", "dialects/tf/passes")
        for folder, _, files in os.walk(os.path.join(root, "tfx_opt", top))
        for file in files
        if file.endswith(".py") and file[0] != "_"
    }


def pass_names() -> list[str]:
    load_installed_plugins()
    return sorted({*_built_in(), *_passes})


def is_pass(name: str) -> bool:
    load_installed_plugins()
    return name in _passes or name in _built_in()


def find_pass(name: str) -> Pass:
    if not is_pass(name):
        if name in RENAMED:
            raise PipelineError(f"the pass '{name}' is now called '{RENAMED[name]}'")
        problem = f"'{name}' does not refer to a registered pass or pass pipeline"
        raise PipelineError(missing_pass_message(name) or problem + typo_advice(name, pass_names()))
    if name not in _passes:
        import_module(_built_in()[name])
    return _passes[name]
