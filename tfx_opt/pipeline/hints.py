"""Takes back the advice to run a pass that has already run. A pass cannot know what came before it."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tfx_opt.ir import DiagnosticError
from tfx_opt.pipeline.plan import Step
from tfx_opt.pipeline.registry import is_pass

_ALTERNATIVES = r"; |, or "
_BARE_NAME = r"(?<![\w'\"@/.-])[a-z][\w-]*+(?![/(]|\.\w)"
"""A hint recommends a pass by its bare name. In quotes, as in "before the pass 'cse'", it only states a fact."""


def drop_spent_hints(error: DiagnosticError, steps: Iterable[Step]) -> None:
    spent = {name for step in steps for name in (step.name, *step.pipelines)}
    for diagnostic in error.diagnostics:
        diagnostic.hints = [rest for hint in diagnostic.hints if (rest := _without(hint, spent))]


def _without(hint: str, spent: set[str]) -> str:
    if spent.isdisjoint(re.findall(_BARE_NAME, hint)):
        return hint
    kept = []
    for alternative in re.split(_ALTERNATIVES, hint):
        names = re.findall(_BARE_NAME, alternative)
        if spent.isdisjoint(names):
            kept.append(alternative)
        elif untried := [name for name in names if name not in spent and is_pass(name)]:
            kept.append(f"try also {', '.join(untried)}")
    return "; ".join(kept)
