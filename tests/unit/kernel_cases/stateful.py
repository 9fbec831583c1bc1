"""Cases for variables, optimizers, tensor lists, random numbers and strings."""

from itertools import product

import numpy as np

from kernel_cases.case import (
    BF16,
    BOOL,
    F16,
    F32,
    F64,
    FLOATS,
    I32,
    I64,
    STRING,
    U32,
    U64,
    Case,
    Many,
    Var,
    many,
)

OPTIMIZERS = {  # v: a variable, s: a scalar, n: a negative one, g: the gradient.
    "GradientDescent": "vsg", "ProximalGradientDescent": "vsssg", "Momentum": "vvsgs", "KerasMomentum": "vvsgs",
    "Adagrad": "vvsg", "AdagradV2": "vvssg", "ProximalAdagrad": "vvsssg", "Adadelta": "vvvsssg",
    "Adam": "vvvssssssg", "AdamWithAmsgrad": "vvvvssssssg", "AdaMax": "vvvsssssg", "RMSProp": "vvvssssg",
    "CenteredRMSProp": "vvvvssssg", "Ftrl": "vvvgsssn", "FtrlV2": "vvvgssssn", "AddSign": "vvssssg",
    "PowerSign": "vvssssg",
}  # fmt: skip
SWITCHES = {
    "use_nesterov": ["Momentum", "KerasMomentum", "Adam"],
    "update_slots": ["Adagrad", "AdagradV2"],
    "multiply_linear_by_lr": ["Ftrl", "FtrlV2"],
}


def variables(make):
    for dtype, op in product([F32, BF16, I32], ["Assign", "AssignAdd", "AssignSub"]):
        for shape in ([2, 3], [3]):
            yield Case(f"{op}VariableOp", Var(make(dtype, 2, 3)), make(dtype, *shape))
    yield Case("AssignVariableOp", Var(make(F32, 2)), make(F32, 3), validate_shape=True)
    yield Case("AssignVariableOp", Var(make(F32, 2)), make(I32, 2))
    for dtype in (F32, I32):
        yield Case("ReadVariableOp", Var(make(F32, 2)), dtype=dtype)
    for op in ("VariableShape", "VarIsInitializedOp", "DisableCopyOnRead"):
        yield Case(op, Var(make(F32, 2, 1)))


def optimizers(make):
    def operand(letter, dtype):
        if letter == "v":
            return Var(make.random.uniform(0.3, 0.9, [2, 4]).astype(dtype))
        scalar = make.random.uniform(0.1, 0.9)
        return make(dtype, 2, 4) if letter == "g" else np.array(-scalar if letter == "n" else scalar, dtype)

    for (name, letters), dtype, switch in product(OPTIMIZERS.items(), [F32, F64], [False, True]):
        attributes = {attribute: switch for attribute, names in SWITCHES.items() if name in names}
        yield Case(f"ResourceApply{name}", *[operand(letter, dtype) for letter in letters], **attributes)
    yield Case("ResourceApplyGradientDescent", Var(make(F16, 3)), make(F16), make(F16, 3))
    yield Case("ResourceApplyGradientDescent", Var(make(F32, 3)), make(F32), make(F32, 1))


def tensor_lists(make):
    of_floats = {"element_dtype": F32}
    sources = [
        Case("TensorListFromTensor", make(F32, 3, 2, 2), -1),
        Case("TensorListReserve", [2, 2], 3, **of_floats),
        Case("EmptyTensorList", [-1, 2], 0, **of_floats),
        Case("TensorListScatterV2", make(F32, 2, 2, 2), [2, 0], [2, 2], 4),
        Case("TensorListScatter", make(F32, 2, 2, 2), [1, 0], [-1, 2]),
        Case("TensorListSplit", make(F32, 5, 2), [-1, 2], np.array([2, 0, 3], I64)),
    ]
    yield from sources
    for tensors in sources:
        yield from (Case(op, tensors) for op in ("TensorListLength", "ZerosLike"))
        yield Case("AddN", many(tensors, sources[0]))
        yield Case("TensorListElementShape", tensors, shape_type=I32)
        yield Case("TensorListResize", tensors, 0)
        yield Case("TensorListScatterIntoExistingList", tensors, make(F32, 4, 2, 2), [3, 0, 2, 1])
        for item in (make(F32, 2, 2), make(F32, 3), make(I32, 2, 2)):
            yield Case("TensorListPushBack", tensors, item)
            yield Case("TensorListSetItem", tensors, 1, item)
        yield Case("TensorListSetItem", tensors, 0, make(F32, 2, 2), resize_if_index_out_of_bounds=True)
        for shape in (-1, [2, 2]):
            yield Case("TensorListStack", tensors, shape, **of_floats)
            yield Case("TensorListPopBack", tensors, shape, **of_floats)
            yield Case("TensorListGetItem", tensors, 1, shape, **of_floats)
            yield Case("TensorListGather", tensors, [2, 0], shape, **of_floats)
        yield Case("TensorListConcatV2", tensors, [-1, 2], make(I64, 0), **of_floats)


def random_numbers(make):
    seed, keyed = [-7, 11], (np.array([2**63 + 5], U64), np.array([2**64 - 2, 3], U64), 1)
    names = [("RandomUniform",) * 2, ("RandomStandardNormal", "RandomNormal"), ("TruncatedNormal",) * 2]
    for (stateful, stateless), dtype, shape in product(names, FLOATS, [[3, 7], [], [0]]):
        yield Case(stateful, shape, dtype=dtype, seed=int(make.indices(2**30)), seed2=-4)
        yield Case(f"Stateless{stateless}", shape, seed, dtype=dtype)
        yield Case(f"Stateless{stateless}V2", shape, *keyed, dtype=dtype)
    for dtype, bounds in product([I32, I64], [(-5, 9), (-(2**31), 2**31 - 1), (3, 3)]):
        bounds = np.array(bounds, dtype)
        yield Case("RandomUniformInt", [9], *bounds, seed=int(make.indices(2**30)))
        yield Case("StatelessRandomUniformInt", [9], seed, *bounds)
        yield Case("StatelessRandomUniformIntV2", [9], *keyed, *bounds)
    for dtype in (U32, I64):
        yield Case("StatelessRandomUniformFullInt", [9], seed, dtype=dtype)
        yield Case("StatelessRandomUniformFullIntV2", [9], *keyed, dtype=dtype)
    yield from (Case(f"StatelessRandomGetKeyCounter{suffix}", seed) for suffix in ("", "Alg"))
    yield Case("StatelessRandomGetAlg")
    yield Case("RngReadAndSkip", Var(np.array([-9, 4, 5], I64)), 1, np.uint64(3))


def strings(make):
    for dtype, shape in product([F32, F64, F16, I32, BOOL], [[], [3], [8], [7, 2], [2, 2, 7], [0]]):
        yield Case("StringFormat", many(make(dtype, *shape), 1), template="a %s b %s")
    yield Case("StringFormat", many(make.extremes(F32)), summarize=-1)
    for text in (b"a b", [b"a", b"b"]):
        yield Case("StringFormat", many(np.array(text, object)))
    for shapes in ([[2], []], [[], []], [[2], [3]]):
        yield Case("StringJoin", Many([make(STRING, *shape) for shape in shapes]), separator="-")
    yield Case("StringStrip", np.array([b" a b\n", b"\t"], object))
    for condition in (True, False):
        yield Case("Assert", np.array(condition), many(1))


GROUPS = [variables, optimizers, tensor_lists, random_numbers, strings]
