"""What `tfx-inspect compare` prints."""

from __future__ import annotations

from collections.abc import Iterator

from tfx_opt.analysis.nodes import describe
from tfx_opt.tools.compare.models import Comparison, Names, Node, Output, Signature
from tfx_opt.tools.distance import describe_distance


def comparison_lines(comparison: Comparison) -> Iterator[str]:
    for signature in comparison["signatures"]:
        yield from _signature_lines(signature)
    for side, names in (("A", comparison["only_in_a"]), ("B", comparison["only_in_b"])):
        if names:
            yield f"not compared, only in {side}: {', '.join(names)}"
    verdict = "agree within" if comparison["same"] else "differ past"
    yield f"the models {verdict} a tolerance of {comparison['tolerance']:g}"


def _signature_lines(signature: Signature) -> Iterator[str]:
    calls = signature["calls"]
    when = "" if calls == 1 else f" over {calls} calls in a row" if signature["same"] else f" on call {calls} in a row"
    yield f"{signature['name']}: {'agrees' if signature['same'] else 'differs'}{when}"
    yield from [f"  input {_label(input)}" for input in signature["inputs"] if input["a"] != input["b"]]
    for output in signature["outputs"]:
        yield f"  output {_label(output)}" + (f": {_figures(output)}" if output["a"] and output["b"] else "")
        if output["b"] and output["distance"] and output["difference"]:
            yield f"    past the tolerance: it {output['difference']}"
    if node := signature["first_parting"]:
        ours, theirs = describe(node["a"]), describe(node["b"])
        yield f"  they first part at {ours}" + (f", in B {theirs}" if theirs != ours else "")
        yield f"    {_figures(node)}"
    elif any(output["b"] and not output["same"] for output in signature["outputs"]):
        yield "  no node that both models name alike shows where they part"


def _label(names: Names) -> str:
    ours, theirs = names["a"], names["b"]
    if ours is None or theirs is None:
        return f"{ours or theirs} is only in {'B' if ours is None else 'A'}"
    return ours if ours == theirs else f"{ours} (in B, {theirs})"


def _figures(measured: Output | Node) -> str:
    if measured["distance"]:
        return describe_distance(measured["distance"])
    return f"it {measured['difference']}" if measured["difference"] else "agrees"
