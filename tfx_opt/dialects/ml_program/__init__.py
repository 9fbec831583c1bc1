"""The functions of the `ml_program` dialect. Its other ops pass through in generic form."""

from tfx_opt.dialects.func import FunctionLike, define_function
from tfx_opt.ir.dialect import Dialect

ML_PROGRAM = Dialect("ml_program", inlinable=False, closed=False, evaluates=False)
define_function(ML_PROGRAM, FunctionLike)
