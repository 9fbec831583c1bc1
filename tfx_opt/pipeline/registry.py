"""Registers passes, and finds them by name. A run imports only those that it uses."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.pipeline.plugins import load_installed_plugins
from tfx_opt.pipeline.unknown_names import missing_pass_message, typo_advice
from tfx_opt.support.arguments import require
from tfx_opt.support.registry import Registry

Scalar = bool | int | float | str | None
OptionValue = Scalar | tuple[Scalar, ...] | list[Scalar]
Function = TypeVar("Function", bound=Callable[..., Any])

MODULE, FUNCTION, ANY = "builtin.module", "func.func", "any"

RENAMED = {
    "print-op-graph": "view-op-graph",
    "tf-cluster-tpu-bridge-v2": "tf-replicated-clustering-bridge-v2",
    "tf-graph-export": "tf-dialect-to-executor-v1",
    "tf-tpu-extract-head-tail-outside-compilation": "tf-extract-head-tail-outside-compilation",
    "tf-tpu-extract-outside-compilation": "tf-extract-outside-compilation",
}
HALFWAY = {"quant-quantize"}
"""Steps of larger passes, whose results are not valid yet. A pipeline that does not verify each may end with one."""


class Pass(NamedTuple):
    name: str
    function: Callable[..., Any]
    anchor: str | None
    """The op that it runs on. A named pipeline has none: its function returns a pipeline string."""

    @property
    def defaults(self) -> dict[str, OptionValue]:
        """The options, which are the function's keyword-only parameters."""
        defaults = self.function.__kwdefaults__ or {}
        return {name.removesuffix("_").replace("_", "-"): value for name, value in defaults.items()}

    def parameter_for(self, option: str) -> str:
        """A word that Python reserves has an underscore after it."""
        name = option.replace("-", "_")
        return name if name in (self.function.__kwdefaults__ or ()) else f"{name}_"

    @property
    def description(self) -> str:
        from inspect import cleandoc

        return cleandoc(self.function.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.description.partition("\n\n")[0].replace("\n", " ")


_passes = Registry[Pass]("pass")


def _register(name: str, anchor: str | None) -> Callable[[Function], Function]:
    require("name", name, str, "the decorator takes the pass's name in brackets")

    def decorate(function: Function) -> Function:
        known = _passes.get(name)
        owner = known.function.__module__ if known else None
        if owner not in (None, function.__module__):
            raise PipelineError(f"the pass '{name}' is already defined in {owner}")
        _passes.add(name, Pass(name, function, anchor))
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


def pass_names() -> list[str]:
    load_installed_plugins()
    return sorted(_passes.names())


def is_pass(name: str) -> bool:
    load_installed_plugins()
    return name in _passes


def find_pass(name: str) -> Pass:
    found = _passes.get(name) if is_pass(name) else None
    if found is None:
        if name in RENAMED:
            raise PipelineError(f"the pass '{name}' is now called '{RENAMED[name]}'")
        problem = f"'{name}' does not refer to a registered pass or pass pipeline"
        raise PipelineError(missing_pass_message(name) or problem + typo_advice(name, pass_names()))
    return found
