"""Jobs on which rules fire, each with its place. A job makes a module and rewrites it."""

import re
import shlex
from collections import defaultdict
from functools import cache, partial

from blurred_cases import recorded_calls
from hazard_programs import HAZARDS
from legalize_cases import FORMS, expected_results, program
from own_inputs import FOLDERS, ROOT, valid_modules
from random_lite_chains import random_chain
from rule_graphs import RuleGraph

import tfx_opt
from tfx_opt.dialects.func import functions_in
from tfx_opt.ir import SymbolRefAttr
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.ir.locations import Source
from tfx_opt.ir.verifier import verify
from tfx_opt.pipeline.registry import is_pass
from tfx_opt.rewrite.conversion import Conversion
from tfx_opt.rewrite.driver import Driver, Strategy
from tfx_opt.rewrite.folding import fold_op
from tfx_opt.rewrite.registry import fold
from tfx_opt.text.parser import parse_module
from tfx_opt.text.sources import split

MATCHED = ROOT / "tests/unit/rewrite/matched"
"""Functions for the rules that nothing else sets off."""
MOST_CASES, MOST_FUNCTIONS = 12, 30
CONVERSIONS = {
    ("tf", "stablehlo"): "xla-legalize-tf{stablehlo=true}",
    ("tf", "tfl"): "tfl-legalize-tf",
    ("chlo", "stablehlo"): "chlo-legalize-to-stablehlo",
}
"""By the dialects from and to which it converts: the pass that sets a conversion up."""


def for_all_rules():
    """Each chunk of the lit tests under the passes of its RUN lines, and then seeded programs."""
    for path in [path for path in sorted(FOLDERS[0].rglob("*.mlir")) if "Output" not in path.parts]:
        text = path.read_text(encoding="utf-8")
        commands = re.findall(r"""RUN: tfx-opt %s ((?:'.*?'|".*?"|[^|>\n'"])*)""", re.sub(r"\\\n// RUN:", "", text))
        for pipeline, safe in dict.fromkeys(map(_pipeline_of, commands)):
            for chunk in split(Source(text, path.name)) if pipeline else ():
                yield f"{path.relative_to(ROOT)}:{chunk.first_line}", partial(_run_text, chunk, pipeline, safe)
    for name, hazard in HAZARDS.items():
        yield name, partial(_run_text, Source(hazard.text, name), hazard.pipeline, False)
    for seed in range(40):
        graph, chain = Source(RuleGraph(seed).text, "graph"), Source(tfx_opt.to_text(random_chain(seed)), "chain")
        yield f"rule graph {seed}", partial(_run_text, graph, "canonicalize", True)
        yield f"lite chain {seed}", partial(_run_text, chain, "tfl-optimize", True)


def for_one_rule(root, holder, rule):
    """The functions of our inputs that have its root op, and then the cases of that op's kernel."""
    for place, function in _functions_by_op()[root][:MOST_FUNCTIONS]:
        for safe in (True, False):
            yield place, partial(_run_rule, partial(_module_for, function), root, holder, rule, safe)
    cases = _kernel_cases().get(root.removeprefix("tf."), [])
    for case, dtypes, _ in cases[:: len(cases) // MOST_CASES + 1]:
        for form in FORMS if (results := expected_results(case, dtypes)) else ():
            yield f"{case}, {form}", partial(_run_rule, partial(_module_of, case, results, form), root, holder, rule)


def _pipeline_of(command):
    flags = [word.lstrip("-").partition("=")[::2] for word in shlex.split(command) if word.startswith("-")]
    passes = [f"{name}{{{options}}}" for name, options in flags if is_pass(name)]
    pipeline = dict(flags).get("pass-pipeline") or ",".join(passes)
    return "" if re.search("%|print|view-op-graph", pipeline) else pipeline, "safe" in dict(flags)


def _run_text(source, pipeline, safe):
    tfx_opt.run_pipeline(parse_module(source, allow_unregistered=True), pipeline, safe=safe)


_kernel_cases = cache(recorded_calls)


@cache
def _functions_by_op():
    found = defaultdict(list)
    for place, module in valid_modules((MATCHED, *FOLDERS)):
        for function in functions_in(module):
            for name in {op.name for op in function.walk()}:
                found[name].append((f"{place}, @{function.symbol}", function))
    return found


def _module_for(function):
    if any(isinstance(value, SymbolRefAttr) for op in function.walk() for value in op.attributes.values()):
        return function.parent.clone()
    module = tfx_opt.parse("module {}")
    module.body.append(function.clone())
    return module


def _module_of(case, results, form):
    return program(case, results, form)[0]


def _run_rule(make_module, root, holder, rule, safe=True):
    verify(module := make_module())
    if isinstance(holder, Conversion):
        pipeline = CONVERSIONS.get((root.partition(".")[0], *holder.legal_dialects[:1]), "")
        tfx_opt.run_pipeline(module, pipeline, safe=safe)
        return
    with avoiding_hazards(safe):
        if holder is fold:
            Driver(lambda name: [], fold_op, Strategy()).run(module)
        else:
            Driver(lambda name: [rule] if name == root else [], None, Strategy()).run(module)
