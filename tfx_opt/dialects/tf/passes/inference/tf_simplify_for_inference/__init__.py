from __future__ import annotations

from functools import partial

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.passes.inference.tf_simplify_for_inference import idle, layout, shapes, sinking
from tfx_opt.dialects.tf.passes.inference.tf_simplify_for_inference.constants import fold_without_growth
from tfx_opt.dialects.tf.shapes import KnownValues
from tfx_opt.dialects.tf.transforms.weights import Reclaimer
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.driver import Driver, Strategy
from tfx_opt.rewrite.registry import canonical
from tfx_opt.rewrite.rule_set import Rule

_OWN_RULES = (idle.rule, shapes.rule, layout.rule, sinking.rule)


@function_pass("tf-simplify-for-inference")
def simplify_for_inference(function: Func) -> None:
    """Canonicalize with no hazards, refining types on the way, and remove what only takes time.

    Identities, stopped gradients and unused ops go, as does dropout that drops nothing. Reshapes merge, transposes
    cancel or become flags of a matrix product, a `tf.Pad` becomes `SAME` padding, and sizes that the types know
    become constants.

    Constants of any size are folded, unless that would add more than 64 KB to the model.
    """
    refine = shapes.refining_rule(KnownValues())

    def rules_for(name: str) -> list[Rule]:
        if not name.startswith("tf."):
            return list(canonical.of(name))
        # A loop's canonical form has casts of its operands, which here are identities.
        usual = () if name == "tf.WhileRegion" else canonical.of(name)
        return [idle.erase_unused, refine, *[rule for rules in _OWN_RULES for rule in rules.of(name)], *usual]

    reclaimer = Reclaimer()
    with avoiding_hazards():
        Driver(rules_for, partial(fold_without_growth, reclaimer), Strategy(top_down=True)).run(function)
    reclaimer.finish()
