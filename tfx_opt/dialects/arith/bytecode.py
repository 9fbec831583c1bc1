"""The properties, in MLIR bytecode, of the ops of `arith` that pass through."""

from tfx_opt.formats.bytecode.encodings import Encoding

Encoding(
    "arith",
    properties={
        "extf maxnumf minnumf scaling_extf": "fastmath?",
        "truncf scaling_truncf": "fastmath? roundingmode?",
        "shli trunci": "overflowFlags?",
        "divsi divui shrsi shrui": "isExact?",
    },
)
