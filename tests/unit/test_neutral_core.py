"""The core's code names no op, attribute or dialect but those of `builtin` and `func`. Its docstrings may."""

import ast
import re
from pathlib import Path

import pytest

import tfx_opt
from tfx_opt.dialects.tf.ops import table
from tfx_opt.ir.dialect import DIALECTS

PACKAGE = Path(tfx_opt.__file__).parent
CORE = "support ir text analysis rewrite shapes numerics kernels interpreter pipeline passes"
FOLDERS = [*CORE.split(), "dialects/builtin", "dialects/func"]

OTHERS = sorted({*DIALECTS.names(), "tf_type"} - {"builtin", "func"})
# "tf.AddV2", "!tf_type.string" or "tf._noinline", but not the end of a sentence or of a longer name.
QUALIFIED = re.compile(rf"(?<![\w.-])({'|'.join(OTHERS)})\.(?!tsv)(\w|$)")
DIALECT_ALONE = set(OTHERS) - {
    "tensor",
    "complex",
    "index",
    "shape",
    "vector",
    "memref",
}  # Builtin has these words too.
TF_ATTRIBUTES = {
    "is_stateless", "shape_invariant", "shared_name", "container", "device", "then_branch", "else_branch",
    "parallel_iterations", "frame_name", "output_shapes", "_output_shapes", "_class", "_gradient_op_type",
}  # fmt: skip
EXEMPT = {
    ("dialects/func/__init__.py", "cf.br"),  # A function of several blocks is inlined with a jump, and `func` has none.
    ("text/literals.py", "tf"),  # The first letters of "true" and "false".
}


def strings_in(source):
    """The string constants of some code, with their lines. One that is a whole statement is a docstring."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    return [(node.lineno, node.value) for node in constants if isinstance(node.value, str)]


def is_foreign(text):
    is_bare_op = re.fullmatch(r"[A-Z][a-z]+[A-Z]\w+", text) and table.facts_of(f"tf.{text}")
    is_marker = text.startswith(("_xla", "_Xla", "_tpu"))
    return bool(QUALIFIED.search(text) or text in DIALECT_ALONE | TF_ATTRIBUTES or is_bare_op or is_marker)


def foreign_names(source):
    return [(line, text) for line, text in strings_in(source) if is_foreign(text)]


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_core_names_no_other_dialect(folder):
    paths = sorted((PACKAGE / folder).rglob("*.py"))
    found = [
        f"{path.relative_to(PACKAGE)}:{line}: {text!r}"
        for path in paths
        for line, text in foreign_names(path.read_text(encoding="utf-8"))
        if (path.relative_to(PACKAGE).as_posix(), text) not in EXEMPT
    ]
    assert paths
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("code", "is_found"),
    [
        ('x = op.name == "tf.AddV2"', True),
        ('x = f"tf.{name}"', True),
        ('x = op.spec.dialect == "arith"', True),
        ('x = op.get_flag("is_stateless")', True),
        ('x = "VarHandleOp"', True),
        ('x = "func.call"', False),
        ('x = "expects a tensor. Give one"', False),
        ('"""Such as `tf.AddV2`."""', False),
    ],
)
def test_what_counts_as_foreign(code, is_found):
    assert bool(foreign_names(code)) == is_found
