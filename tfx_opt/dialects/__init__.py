"""What each op is: operands, traits, effects and verifier. Importing a dialect's module registers it."""

from functools import cache
from importlib import import_module

MODELLED = frozenset(
    {
        "arith", "builtin", "cf", "func", "ml_program", "tensor",
        "tf", "tf_device", "tf_executor", "tf_saved_model", "tf_type", "tfg",
    }
)  # fmt: skip

CLOSED = frozenset({"builtin", "cf", "func", "tf_executor", "tf_saved_model", "tf_type"})
"""The dialects in which an op that we do not know is a mistake."""

PASSED_THROUGH = frozenset(
    {
        "_tf", "affine", "async", "bufferization", "chlo", "complex", "gpu", "index", "linalg", "llvm", "math",
        "memref", "mhlo", "pdl", "quant", "quantfork", "scf", "sdy", "shape", "sparse_tensor", "stablehlo",
        "tf_framework", "tfl", "tosa", "ub", "vector", "vhlo",
    }
)  # fmt: skip
"""The other dialects that tf-opt registers. Their ops, in generic form, need no flag."""

VERIFY_ATTRIBUTES = ("tf_saved_model",)
"""The dialects whose `verify_attributes` checks the attributes that bear their name, on other dialects' ops."""


def is_registered(dialect: str) -> bool:
    return dialect in MODELLED or dialect in PASSED_THROUGH


@cache
def load(dialect: str) -> None:
    if dialect in MODELLED:
        import_module(module_of(dialect))


def module_of(dialect: str) -> str:
    return f"{__name__}.tf.ops.{dialect}" if dialect.startswith(("tf_", "tfg")) else f"{__name__}.{dialect}"


def syntax_module_of(owner: str) -> str:
    if owner.startswith("tf"):
        return f"{__name__}.tf.syntax.{owner}"
    return f"{__name__}.{owner}.syntax" if owner in MODELLED or owner == "legacy" else f"tfx_opt.text.syntax.{owner}"
