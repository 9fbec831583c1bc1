import numpy as np
import pytest

from tfx_opt import parse, run


@pytest.mark.parametrize(
    ("op", "type", "result_type", "x", "y", "expected"),
    [
        ("addi %x, %y : i8", "i8", "i8", 127, 1, -128),
        ("addi %x, %y : i1", "i1", "i1", True, True, False),
        ("maxsi %x, %y : i1", "i1", "i1", True, False, False),
        ("cmpi ult, %x, %y : i32", "i32", "i1", -1, 1, False),
        ("cmpi slt, %x, %y : i32", "i32", "i1", -1, 1, True),
        ("cmpf one, %x, %y : f32", "f32", "i1", np.nan, 1.0, False),
        ("cmpf une, %x, %y : f32", "f32", "i1", np.nan, np.nan, True),
        ("cmpf uno, %x, %y : f32", "f32", "i1", 1.0, 1.0, False),
        ("remf %x, %y : f32", "f32", "f32", -7.0, 2.0, -1.0),
        ("extsi %x : i1 to i32", "i1", "i32", True, True, -1),
        ("extui %x : i8 to i32", "i8", "i32", -1, 0, 255),
        ("fptosi %x : f32 to i32", "f32", "i32", -2.7, 0.0, -2),
    ],
)
def test_arith(op, type, result_type, x, y, expected):
    text = f"func.func @main(%x: {type}, %y: {type}) -> {result_type} {{ %r = arith.{op} return %r : {result_type} }}"
    assert run(parse(text), [x, y]).results == [expected]
