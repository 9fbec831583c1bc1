"""Small StableHLO programs from one line of text and the arrays that they run on."""

import numpy as np

import tfx_opt
from tfx_opt.kernels.values import type_of


def tensor_type(shape, dtype):
    return str(type_of(np.broadcast_to(np.zeros((), dtype), shape)))


def program(op, inputs, results, rest=""):
    """`op` is a generic op's name, `rest` its regions and attributes, and `results` its types."""
    results = [results] if isinstance(results, str) else results
    types = [str(type_of(np.asarray(each))) for each in inputs]
    names = [f"%x{index}" for index in range(len(inputs))]
    returned = ", ".join(f"%r#{index}" for index in range(len(results)))
    return f"""
func.func @main({", ".join(f"{name}: {type}" for name, type in zip(names, types))}) -> ({", ".join(results)}) {{
  %r:{len(results)} = "{op}"({", ".join(names)}) {rest} : ({", ".join(types)}) -> ({", ".join(results)})
  return {returned} : {", ".join(results)}
}}"""


def run(text, inputs, passes=""):
    module = tfx_opt.parse(text)
    if passes:
        tfx_opt.run_pipeline(module, passes)
    return tfx_opt.run(module, list(map(np.asarray, inputs))).results
