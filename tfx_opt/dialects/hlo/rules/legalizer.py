"""Lowers `tf` to StableHLO with all the rules. Of an op's rules the first wins, and those of `tf` itself come last."""

from __future__ import annotations

import pkgutil
from importlib import import_module
from pathlib import Path

from tfx_opt.analysis.effects import is_dead_if_unused
from tfx_opt.dialects.hlo.rules.building import LEGALIZE, lowers
from tfx_opt.dialects.hlo.rules.building.drafts import RUN, Run, setting
from tfx_opt.dialects.tf.rules.lowering.families import FAMILIES
from tfx_opt.dialects.tf.rules.lowering.steps import as_conversion_rule
from tfx_opt.ir import Operation
from tfx_opt.rewrite.conversion_driver import Check
from tfx_opt.rewrite.patterns import Pattern


def legalize(root: Operation, *, imitate: bool = False, check: Check | None = None) -> None:
    """Lower every op inside `root` that a rule can. `imitate` keeps to what TensorFlow's patterns give."""
    with setting(RUN, Run(imitate)):
        LEGALIZE.apply(root, check=check, sweep=not imitate)
    if not imitate:
        _erase_unused(root)


def _erase_unused(root: Operation) -> None:
    """Rules ask for sizes that they turn out not to need."""
    for op in reversed(list(root.walk(post_order=True))):
        if op.spec.dialect in ("stablehlo", "tensor") and op.results and not op.is_used and is_dead_if_unused(op):
            op.erase()


def why_not_legal(op: Operation) -> str | None:
    """What keeps the op from being lowered, or None if a rule applies."""
    with setting(RUN, Run()):
        reasons = LEGALIZE.why_not(op)
    if reasons is None:
        return None
    return next((reason for reason in reasons if reason != "it declined"), "there is no rule for it")


def _add_lowerings_of_tf() -> None:
    for family in FAMILIES:
        for name in family.names():
            has_own_rule = bool(LEGALIZE.rules_for(name))
            for rule in family.of(name):
                if not isinstance(rule, Pattern):
                    lowers(name)(as_conversion_rule(rule))
                elif not has_own_rule:  # A pattern would be tried first.
                    LEGALIZE.add(name, rule)


for _folder in ("legalize", "lowering"):
    for _module in pkgutil.iter_modules([str(Path(__file__).with_name(_folder))]):
        import_module(f"{__package__}.{_folder}.{_module.name}")
_add_lowerings_of_tf()
