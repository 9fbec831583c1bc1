"""The custom syntax of `ml_program`'s functions, which is that of `func`."""

from tfx_opt.dialects.func.syntax import RETURN_FORMAT, print_function
from tfx_opt.dialects.ml_program import ML_PROGRAM
from tfx_opt.text.hooks import hand_written

ML_PROGRAM.syntax("return", RETURN_FORMAT)
hand_written("ml_program", __name__, {"ml_program.func": print_function})
