import numpy as np
import pytest

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.sharding import Sharding, on_core, parse_sharding
from tfx_opt.ir import StringAttr, to_attribute


def binary(**fields):
    return to_attribute(protos.encode(protos.new("xla.OpSharding", **fields)))


@pytest.mark.parametrize("core", [0, 1, 127, 128, 70_000])
def test_one_core_is_spelled_as_protobuf_does(core):
    assert on_core(core) is binary(type="MAXIMAL", tile_assignment_dimensions=[1], tile_assignment_devices=[core])
    assert parse_sharding(on_core(core)) == parse_sharding(StringAttr(f"{{maximal device={core}}}"))


@pytest.mark.parametrize("axes", [(0, 1, 2), (2, 0, 1), (1, 0, 2)])
def test_a_formula_gives_the_cores_of_a_transposed_range(axes):
    cores = tuple(np.arange(24).reshape(2, 3, 4).transpose(axes).flat)
    expected = Sharding("OTHER", (6, 2, 2), cores, ("REPLICATED",))
    text = f"{{devices=[6,2,2]<=[2,3,4]T({','.join(map(str, axes))}) last_tile_dim_replicate}}"
    fields = {"tile_assignment_dimensions": [6, 2, 2], "last_tile_dims": ["REPLICATED"]}
    assert parse_sharding(StringAttr(text)) == expected
    assert (
        parse_sharding(binary(type="OTHER", iota_reshape_dims=[2, 3, 4], iota_transpose_perm=axes, **fields))
        == expected
    )
    assert expected.rank == 2


def test_a_tuple_has_parts():
    sharding = parse_sharding(StringAttr("{{replicated}, {devices=[1,2]1,0 last_tile_dims={manual}}}"))
    assert sharding.parts == (Sharding("REPLICATED"), Sharding("OTHER", (1, 2), (1, 0), ("MANUAL",)))


@pytest.mark.parametrize(
    "text",
    ["\x01\x02", "{devices=[2]}", "{devices=[2]<=[2]T(1)}", "{devices=[2]<=[999999,999999]}", "{", "{{nonsense}}"],
)
def test_malformed(text):
    assert parse_sharding(StringAttr(text)) is None
