"""The functions of the `ml_program` dialect. Its other ops pass through in generic form."""

from tfx_opt.dialects.func import FunctionLike, define_function

define_function("ml_program", FunctionLike)
