import pytest

from tfx_opt.dialects.tf import protos
from tfx_opt.formats.graphdef.boundary import Boundary, Cutter, Feed, cut
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library


def graph():
    """`pair_1` has the name that a stand-in for the second output of `pair` would get."""
    made = protos.new("GraphDef")
    for name, op, inputs in [
        ("late", "Neg", ["pair:1", "^other"]),
        ("x", "Placeholder", []),
        ("pair", "Unpack", ["x"]),
        ("pair_1", "Neg", ["x"]),
        ("other", "Neg", ["pair"]),
    ]:
        node = made.node.add(name=name, op=op, input=inputs)
        node.attr["dtype" if op == "Placeholder" else "T"].type = 1
    made.node[2].attr["num"].i = 2
    return made


def outline(body):
    return [(node.name, [source.name for source in node.sources()]) for node in body]


def test_later_cuts_are_those_of_the_whole_graph():
    proto = graph()
    library = Library(proto, ())
    cutter = Cutter(proto, library)
    for boundary in [
        Boundary([Feed("x")], ["pair_1"], prune=True),
        Boundary([Feed("pair:1")], ["late"], prune=True),
        Boundary([Feed("other")], ["late"], prune=True),
        Boundary(control_outputs=["other"], prune=True),
        Boundary([Feed("x")], ["other"]),
    ]:
        assert outline(cutter.cut(boundary)) == outline(cut(proto, boundary, library))
    with pytest.raises(GraphError, match="Output lat was not found"):
        cutter.cut(Boundary(fetches=["lat"], prune=True))
