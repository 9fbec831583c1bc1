"""Ops that make, move, pick or reduce elements."""

import json

from lite_cases.case import BOOL, F32, I32, I64, Element, Made, Raw, arg, case, const, quantized
from lite_cases.elementwise import COMPLEX, UA, UB, A, B

MASKS = {"begin_mask": 0, "end_mask": 0, "ellipsis_mask": 0, "new_axis_mask": 0, "shrink_axis_mask": 0, "offset": False}
for x in (F32, A):
    case("pad", arg(2, 3, of=x), const([[1, 0], [2, 1]]))
    case("padv2", arg(2, 3, of=x), const([[1, 0], [2, 1]]), const(7, x))
    case("space_to_batch_nd", arg(1, 3, 4, 1, of=x), const([2, 2]), const([[1, 0], [0, 2]]))
    case("concatenation", arg(2, 3, of=x), arg(2, 1, of=x), axis=-1, act="NONE")
    case("matrix_diag", arg(2, 3, of=x))
    case("topk_v2", arg(2, 6, of=x), const(3), to=[x, I32])
    case("arg_max", arg(3, 4, of=x), const(0), to=I64)
    case("arg_min", arg(3, 4, of=x), const(-1), to=I32)
    for op in ("reduce_max", "reduce_min"):
        case(op, arg(2, 3, 4, of=x), const([0, -1, 2]), keep_dims=False)
    for op in ("sum", "mean"):
        case(op, arg(2, 3, 5, 8, of=x), const([1, 2]), to=B if x is A else x, keep_dims=True)
        case(op, arg(3, 8, of=x), const([0, 0]), keep_dims=False)
case("concatenation", arg(8, of=UA), arg(8, of=UB), axis=0, act="NONE")
case("mean", const([[7, -8, 3], [-4, -4, 1]]), const([1]), to=I32, keep_dims=False)
case("mean", arg(1, 3, 3, 8, of=UA), const([1, 2]), to=UB, keep_dims=True)
case("reduce_prod", arg(2, 3), const([1]), keep_dims=False)
case("reduce_prod", arg(8, 2, of=A), const([1]), to=quantized(0.1), keep_dims=False)
case("reduce_all", arg(6, 2, of=BOOL), const([1]), keep_dims=True)
case("reduce_any", arg(6, 2, of=BOOL), const([1]))
case("cumsum", arg(2, 4), const(1), exclusive=True, reverse=True)
case("segment_sum", arg(4, 2), const([0, 0, 1, 1]))
for op in ("sum", "prod", "max", "min"):
    case(f"unsorted_segment_{op}", arg(4, 2), const([2, -1, 0, 2]), const(4))
case("where", const([[True, False], [True, True]], BOOL), to=I64)
case("unique", const([4, 1, 4, 9, 1]), to=[I32, I32])
case("bucketize", arg(8), to=I32, boundaries=Raw("[-0.5 : f32, 0.25 : f32]"))

case("transpose", arg(2, 3, 2), const([2, 0, 1]))
case("pack", arg(3), arg(3), values_count=2, axis=-1)
case("unpack", arg(3, 2), to=[F32, F32], num=2, axis=1)
case("tile", arg(2, 2), const([1, 3]))
case("reverse_v2", arg(2, 3), const([1]))
case("reverse_sequence", arg(2, 4), const([3, 1]), seq_dim=1, batch_dim=0)
for mode in ("REFLECT", "SYMMETRIC"):
    case("mirror_pad", arg(2, 3), const([[1, 0], [2, 1]]), mode=Raw(f"#tfl<mirror_pad_attr {mode}>"))
case("batch_to_space_nd", arg(4, 2, 2, 1), const([2, 2]), const([[1, 0], [0, 1]]))
case("space_to_depth", arg(1, 2, 4, 2), block_size=2)
case("depth_to_space", arg(1, 1, 2, 8), block_size=2)
case("reshape", arg(2, 3), const([-1, 2]))
case("expand_dims", arg(2, 3), const(-1))
case("squeeze", arg(1, 3, 1), squeeze_dims=Raw("[-1]"))
case("broadcast_to", arg(3), const([2, 3]))
case("broadcast_args", const([2, 1]), const([4, 1, 3]), to=I32)
case("shape", arg(2, 3, of=A), to=I32)
case("rank", arg(2, 3), to=I32)
case("zeros_like", arg(2, 3))
case("fill", const([2, 3]), arg())
case("range", const(7), const(-2), const(-3), to=I32)
case("one_hot", const([2, -1, 0]), const(3), arg(), arg(), axis=0)
case("slice", arg(3, 4), const([1, 1]), const([-1, 2]))
case("split", const(-1), arg(2, 4), to=[F32, F32], num_splits=2)
case("split_v", arg(5), const([-1, 2]), const(0), to=[F32, F32], num_splits=2)
BOUNDS = const([1, 3]), const([2, 0]), const([1, -2])
case("strided_slice", arg(3, 4), *BOUNDS, **MASKS | {"shrink_axis_mask": 1, "end_mask": 2})
case("strided_slice", arg(2, 3, 4), *BOUNDS, **MASKS | {"ellipsis_mask": 1})
case("strided_slice", arg(3, 4), *BOUNDS, **MASKS | {"new_axis_mask": 1})
case("strided_slice", arg(4, 5), const([1, 2]), const([2, 2]), const([1, 1]), **MASKS | {"offset": True})
case("dynamic_update_slice", arg(3, 4), arg(2, 2), const([2, -1]))
case("dilate", arg(2, 3), const([2, 3]), const(5, F32))
case("matrix_set_diag", arg(2, 2, 3), arg(2, 2))
case("gather", arg(2, 3, 4), const([[3, 0], [1, 1]]), axis=2, batch_dims=1)
case("gather_nd", arg(2, 3, 2), const([[1, 2], [0, 0]]))
case("scatter_nd", const([[2], [0], [2]]), arg(3, 2), const([4, 2]))
case("sparse_to_dense", const([[1, 2], [0, 1]]), const([2, 3]), arg(2), arg())
case("rfft2d", arg(3, 6), const([4, 4]), to=COMPLEX)

BOXES = const([[0, 0, 1, 2], [0, 0, 1, 1], [0, 1.5, 1, 3], [5, 5, 6, 6], [0, 0.1, 1, 2]], F32)
CHOICE = BOXES, const([0.9, 0.8, 0.7, 0.05, 0.85], F32), const(4), const(0.5, F32), const(0.1, F32)
case("non_max_suppression_v4", *CHOICE, to=[I32, I32])
case("non_max_suppression_v5", *CHOICE, const(0.5, F32), to=[I32, F32, I32])

STRING = "!tf_type.string"
HANDLE = "tensor<1x!tf_type.resource>"
TABLE = Made(
    f"""%it = "tfl.hashtable"() {{table_id = 1 : i32, key_dtype = i64, value_dtype = {STRING}}} : () -> {HANDLE}
  %keys = "tfl.pseudo_const"() {{value = dense<[1, 5, 1]> : tensor<3xi64>}} : () -> tensor<3xi64>
  %words = "tfl.pseudo_const"() {{value = dense<["a", "b", "c"]> : tensor<3x{STRING}>}} : () -> tensor<3x{STRING}>
  "tfl.hashtable_import"(%it, %keys, %words) : ({HANDLE}, tensor<3xi64>, tensor<3x{STRING}>) -> ()""",
    HANDLE,
)


def words(*texts):
    type = f"tensor<{len(texts)}x{STRING}>"
    return Made(f'%it = "tfl.pseudo_const"() {{value = dense<{json.dumps(texts)}> : {type}}} : () -> {type}', type)


case("hashtable_find", TABLE, const([5, 0, 1], I64), words("none"), to=Element(STRING))
case("hashtable_size", TABLE, to=I64)
case("gather", words("a", "bc", "d"), const([2, 1]), to=Element(STRING), axis=0)
case("equal", words("a", "bc"), words("bc"), to=BOOL)

for op in ("random_uniform", "random_standard_normal"):
    case(op, const([2, 3]), to=F32, seed=Raw("5"), seed2=Raw("7"))
