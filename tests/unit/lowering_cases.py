"""Random single ops, and the check that a pass lowers one to what its kernel computes."""

from typing import NamedTuple

import numpy as np

from tfx_opt import parse, run, run_pipeline
from tfx_opt.ir import DYNAMIC, TensorType
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.numerics.constants import to_constant
from tfx_opt.numerics.dtypes import element_type_of

EDGES = [np.nan, np.inf, -np.inf, 0.0, -0.0, 0.5, -0.5, 1.5, -1.5, 2.5, -2.5, 1.0, -1.0, 2.0, -3.0]
TOLERANCES = {"float16": 1e-2, "bfloat16": 6e-2, "float32": 2e-5, "complex64": 2e-5}


class Case(NamedTuple):
    op: str
    operands: list
    attributes: str = ""
    constant: tuple = ()
    """The positions of the operands that are constants."""
    static: tuple = ()
    """And of the arguments whose types must stay exact."""
    results: tuple = ()
    """The element types of the results, if they are not just that of the first operand."""
    elements: tuple = ()
    """Those of the first operands, if their arrays do not tell."""


def shape(rng, low=0, high=3, empty=0.07):
    return tuple(0 if rng.random() < empty else int(rng.integers(1, 5)) for _ in range(rng.integers(low, high + 1)))


def pick(rng, options):
    return options[rng.integers(len(options))]


def tensor(rng, shape, dtype, edges=False):
    dtype = np.dtype(dtype)
    if dtype.kind in "iub":
        return rng.integers(-9 * (dtype.kind == "i"), 2 if dtype.kind == "b" else 10, shape).astype(dtype)
    values = rng.normal(0, 2, shape)
    if dtype.kind == "c":
        values = values + 1j * rng.normal(0, 2, shape)
    elif edges:
        values = np.where(rng.random(shape) < 0.4, rng.choice(EDGES, shape), values)
    return np.asarray(values).astype(dtype)


def _program(case, types, result_types):
    arguments = [f"%x{i}: {type}" for i, type in enumerate(types) if i not in case.constant]
    lines = [
        f'%x{i} = "tf.Const"() {{value = {to_constant(case.operands[i])}}} : () -> {types[i]}' for i in case.constant
    ]
    operands = ", ".join(f"%x{i}" for i in range(len(types)))
    names, results = ", ".join(f"%y{i}" for i in range(len(result_types))), ", ".join(map(str, result_types))
    lines.append(
        f'{names} = "tf.{case.op}"({operands}) {{{case.attributes}}} : ({", ".join(map(str, types))}) -> ({results})'
    )
    body = "\n".join(lines)
    return f"func.func @main({', '.join(arguments)}) -> ({results}) {{\n{body}\nreturn {names} : {results}\n}}"


def _blurred(rng, type, chance):
    return type.with_shape([DYNAMIC if rng.random() < chance else size for size in type.shape])


def prepare(rng, case, dynamic=0.0, unranked=False):
    """The program, its inputs, and the kernel's results. Each size is unknown with the chance `dynamic`."""
    elements = [*case.elements, *[element_type_of(x.dtype) for x in case.operands[len(case.elements) :]]]
    types = [TensorType(x.shape, element) for x, element in zip(case.operands, elements)]
    inputs = [x for i, x in enumerate(case.operands) if i not in case.constant]
    results = [TensorType(None, element) for element in case.results or elements[:1]]
    expected = run(parse(_program(case, types, results)), inputs).results
    for i, type in enumerate(types):
        if i not in case.constant + case.static:
            types[i] = type.with_shape(None) if unranked else _blurred(rng, type, dynamic)
    if not unranked:
        results = [_blurred(rng, type.with_shape(y.shape), dynamic) for type, y in zip(results, expected)]
    return _program(case, types, results), inputs, expected


def lower(text, pipeline, safe=True):
    module, warnings = parse(text), []
    with handling_diagnostics(warnings.append):
        run_pipeline(module, pipeline, safe=safe)
    return module, [warning.message for warning in warnings]


def check(rng, case, pipeline, *, safe=True, stays=False, scale=1, **blur):
    """The op is gone, the results are the kernel's, and each value has the shape that its type promises."""
    text, inputs, expected = prepare(rng, case, **blur)
    module, _ = lower(text, pipeline, safe)
    assert any(module.walk(f"tf.{case.op}")) == stays, text

    def has_its_type(value, array):
        promised = value.type.shape
        assert promised is None or len(promised) == array.ndim, text
        assert all(size in (DYNAMIC, actual) for size, actual in zip(promised or (), array.shape)), text

    for actual, wanted in zip(run(module, inputs, observe=has_its_type).results, expected, strict=True):
        assert_same(actual, wanted, scale, text)


def assert_same(actual, wanted, scale=1, note=""):
    assert (actual.shape, actual.dtype) == (wanted.shape, wanted.dtype), note
    if wanted.dtype.kind in "iubO":
        np.testing.assert_array_equal(actual, wanted, err_msg=note)
    else:
        tolerance = scale * TOLERANCES.get(wanted.dtype.name, 1e-12)
        wide = complex if wanted.dtype.kind == "c" else float
        np.testing.assert_allclose(actual.astype(wide), wanted.astype(wide), tolerance, tolerance, err_msg=note)
