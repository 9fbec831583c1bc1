"""The properties of the ops of `shape` in MLIR bytecode."""

from tfx_opt.formats.bytecode.encodings import Encoding

Encoding(
    "shape",
    properties={
        "broadcast meet": "error?",
        "const_shape": "shape",
        "const_size": "value",
        "const_witness": "passing",
        "cstr_require": "msg",
        "func": "arg_attrs? function_type res_attrs? sym_name sym_visibility?",
        "function_library": "mapping sym_name sym_visibility?",
    },
)
