"""The custom syntax of `ml_program`'s functions, which is that of `func`."""

from tfx_opt.dialects.func.syntax import print_function
from tfx_opt.text.actions import provide_syntax
from tfx_opt.text.printer import print_return_like

PRINTERS = {"ml_program.func": print_function, "ml_program.return": print_return_like}


provide_syntax("ml_program", __name__)
