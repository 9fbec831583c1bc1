from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from tfx_opt.ir import Operation
from tfx_opt.pipeline import any_op_pass
from tfx_opt.rewrite.driver import NO_LIMIT, Driver, Strategy
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.rule_set import Rule


@any_op_pass("canonicalize")
def canonicalize(
    root: Operation,
    *,
    top_down: bool = True,
    region_simplify: Literal["disabled", "normal", "aggressive"] = "normal",
    max_iterations: int = 10,
    max_num_rewrites: int = NO_LIMIT,
    test_convergence: bool = False,
    disable_patterns: tuple[str, ...] = (),
    enable_patterns: tuple[str, ...] = (),
) -> None:
    """Fold constants, erase dead ops, and rewrite ops to their simplest forms.

    Equal constants are merged and moved to the top of their function or island. Elided constants are
    never merged or folded.

    `region-simplify` is `disabled`, `normal` (erase unreachable blocks and dead block arguments) or
    `aggressive` (also merge identical blocks). With `test-convergence`, it is an error if the IR still
    changes in the last of `max-iterations` sweeps; -1 lifts that limit. `disable-patterns` and
    `enable-patterns` take the names of rules, such as `subtract_negation`; folds always run.
    """

    def rules_for(name: str) -> Sequence[Rule]:
        rules = [rule for rule in canonical.of(name) if rule.__name__ not in disable_patterns]
        return [rule for rule in rules if rule.__name__ in enable_patterns] if enable_patterns else rules

    strategy = Strategy(
        top_down=top_down,
        max_iterations=max_iterations,
        max_rewrites=max_num_rewrites,
        simplify_regions=region_simplify != "disabled",
        merge_blocks=region_simplify == "aggressive",
    )
    if not Driver(rules_for, fold_op, strategy).run(root) and test_convergence:
        raise root.error(f"did not converge in {max_iterations} iteration(s) of canonicalize")
