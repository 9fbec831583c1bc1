"""The properties of the ops of `cf` in MLIR bytecode, where they are not those of their specs."""

from tfx_opt.formats.bytecode.encodings import Encoding

Encoding("cf", properties={"cond_br": "branch_weights? operandSegmentSizes:3 | operandSegmentSizes:3"})
