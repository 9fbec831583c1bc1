from __future__ import annotations

import sys
from collections.abc import Iterator

from tfx_opt.analysis.nodes import as_node, children, control_inputs, data_inputs, nodes_in, place_of
from tfx_opt.ir import Operation, Value
from tfx_opt.ir.spelling import printable
from tfx_opt.pipeline import any_op_pass

Names = dict[Operation | Value, str]


@any_op_pass("view-op-graph")
def view_op_graph(root: Operation) -> None:
    """Print the graph to stderr in Graphviz's DOT language.

    Ops with regions are clusters, and control edges are dashed. `tfx-inspect view` suits large graphs better.
    """
    names: Names = {}
    lines = ["digraph G {", "  node [shape=box];", *_contents(root, names, "  ")]
    for node in nodes_in(root):
        for values, style in ((data_inputs(node), ""), (control_inputs(node), " [style=dashed]")):
            sources = [names.get(value if value.op is None else as_node(value.op)) for value in values]
            lines += [f"  {source} -> {names[node]}{style};" for source in sources if source]
    sys.stderr.write("\n".join([*lines, "}\n"]))


def _contents(owner: Operation, names: Names, indent: str) -> Iterator[str]:
    for block in {node.block: None for node in children(owner)}:
        for argument in block.arguments if block else ():
            name = names[argument] = f"v{len(names)}"
            yield f"{indent}{name} [label={_label(f'argument {argument.index}', str(argument.type))}, shape=ellipse];"
    for node in children(owner):
        name, place = names.setdefault(node, f"v{len(names)}"), place_of(node)
        line = f"{name} [label={_label(place['op'], place['name'])}];"
        if children(node):
            yield from [f"{indent}subgraph cluster_{name} {{", f"{indent}  {line}"]
            yield from [*_contents(node, names, indent + "  "), f"{indent}}}"]
        else:
            yield indent + line


def _label(*lines: str | None) -> str:
    """Graphviz gives a meaning to backslashes and to HTML entities, even inside quotes."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join([printable(line)[:200].translate(escapes) for line in lines if line]) + '"'
