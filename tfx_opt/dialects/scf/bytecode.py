"""The properties, in MLIR bytecode, of the ops of `scf` that pass through."""

from tfx_opt.formats.bytecode.encodings import Encoding

Encoding(
    "scf",
    properties={
        "execute_region": "no_inline?",
        "for": "unsignedCmp?",
        "forall": "mapping? operandSegmentSizes:4 staticLowerBound staticStep staticUpperBound",
        "index_switch": "cases",
        "parallel": "operandSegmentSizes:4",
    },
)
