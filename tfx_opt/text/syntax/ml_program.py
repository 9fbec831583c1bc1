"""The custom syntax of `ml_program`'s functions, which is that of `func`."""

from tfx_opt.text.printer import print_return_like
from tfx_opt.text.syntax.func import print_function

PRINTERS = {"ml_program.func": print_function, "ml_program.return": print_return_like}
