"""The properties, in MLIR bytecode, of the ops of `tensor` that pass through."""

from tfx_opt.formats.bytecode.encodings import Encoding

Encoding(
    "tensor",
    properties={
        "collapse_shape": "reassociation",
        "concat": "dim",
        "expand_shape": "reassociation static_output_shape",
        "extract_slice": "operandSegmentSizes:4 static_offsets static_sizes static_strides",
        "gather": "gather_dims unique?",
        "insert_slice parallel_insert_slice": "operandSegmentSizes:5 static_offsets static_sizes static_strides",
        "pad": "nofold? operandSegmentSizes:3 static_high static_low",
        "scatter": "scatter_dims unique?",
    },
)
