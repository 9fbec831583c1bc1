"""Write tfx_opt/dialects/tf/ops/ops.tsv from TensorFlow's op registry and the facts of its MLIR dialect.

    PYTHONPATH=. python scripts/generate_tf_ops.py tf-op-facts.json

Run it with a Python that has tensorflow-cpu==2.21.0.
"""

from __future__ import annotations

import argparse
import json
import re
from pathlib import Path
from typing import Any

from tfx_opt.dialects.tf.ops import constraints, table
from tfx_opt.ir.spec import DECLARES_EFFECTS, STATEFUL, STATELESS

Row = dict[str, Any]

ELEMENT_NAMES = {constraint.description: name for name, constraint in constraints.ELEMENT_SETS.items()}
SPECIAL_NAMES = {constraint.description: name for name, constraint in constraints.SPECIAL_TYPES.items()}
KIND_NAMES = {constraint.description: name for name, constraint in constraints.ATTRIBUTE_KINDS.items()}
# These say how the C++ class is put together, which the table holds in other ways or does not need.
CLASS_TRAITS = re.compile(r"SingleBlock.*|HasParent.*|OpAsmOpInterface|InferShapedTypeOpInterface")

# TensorFlow's quantizer adds these to the dialect, so the facts lack them. Its passes write i32, and an import i64.
QUANTIZER_ROWS: dict[str, Row] = {
    "CalibrationStatisticsSaver": {
        "in": [["inputs...", "f32 i64"]],
        "out": [],
        "attrs": {
            "output_file_path": {"kind": "string"},
            "ids": {"kind": "strings"},
            "calibration_methods": {"kind": "list"},
        },
        "derived": {"Tin": ["OperandTypeList", 0]},
        "traits": [STATEFUL],
    },
    "CustomAggregator": {
        "in": [["input", "f32"]],
        "out": [["output", "f32"], ["min", "f32"], ["max", "f32"], ["histogram", "i64"]],
        "attrs": {
            "id": {"kind": "string"},
            **{key: {"kind": "any-int", "optional": 1, "default": 0} for key in ("calibration_method", "num_bins")},
            **{key: {"kind": "float", "optional": 1, "default": 0.0} for key in ("min_percentile", "max_percentile")},
        },
        "traits": [STATELESS, DECLARES_EFFECTS, "Pure", "NoConstantFold"],
    },
    "DumpTensor": {
        "in": [["tensor_data", "dtype"]],
        "out": [],
        "attrs": {
            **{key: {"kind": "string"} for key in ("log_dir_path", "file_name", "func_name", "node_name")},
            "enabled": {"kind": "bool"},
        },
        "derived": {"T": ["OperandType", 0]},
        "traits": [STATEFUL],
    },
}


def registry_ops() -> dict[str, bool]:
    """Whether each op is stateful. The wheel's own test ops are left out: tf-opt does not have them."""
    from tensorflow.core.framework import op_def_pb2
    from tensorflow.python.client import pywrap_tf_session as session
    from tensorflow.python.framework import test_ops

    ops = op_def_pb2.OpList.FromString(session.TF_GetBuffer(session.TF_GetAllOpList()))
    test_names = set(re.findall(r'tf_export\("raw_ops\.(\w+)"\)', Path(test_ops.__file__).read_text()))
    return {op.name: op.is_stateful for op in ops.op if op.name not in test_names}


def effects_text(effects: list[list[str]]) -> str:
    return " ".join(":".join(effect) for effect in effects)


def port_row(port: Row) -> list[str]:
    wording = port["must_be"].removeprefix("variadic of ")
    elements = wording.removeprefix("tensor of ").removesuffix(" values").split(" or ")
    types = SPECIAL_NAMES.get(wording) or " ".join(ELEMENT_NAMES[element] for element in elements)
    assert constraints.type_constraint(types).description == wording
    name = (port["name"] or "") + ("..." if port["arity"] == "variadic" else "")
    return [name, types, effects_text(port["effects"])] if port.get("effects") else [name, types]


def attribute_row(attribute: Row) -> Row:
    pattern = r"(.*?)(?: whose minimum value is (\S+)| with at least (\d+) elements| whose value is (.*))?"
    kind, minimum, length, choices = re.fullmatch(pattern, attribute["must_be"]).groups()
    row: Row = {"kind": KIND_NAMES[kind]}
    if minimum or length:
        row["min"] = int(minimum or length)
    if choices:
        row["of"] = choices.split(", or ")
    if attribute["optional"]:
        row["optional"] = 1
    if attribute["default"] is not None and row["kind"] not in ("unit", "shape"):
        row["default"] = default_value(attribute["default"], row["kind"])
    return row


def default_value(literal: str, kind: str) -> Any:
    """The value of a C++ literal."""
    if kind == "float":
        return float(literal.removesuffix("f"))
    if kind == "int":
        return int(literal.rstrip("L"))
    return json.loads(f"[{literal[1:-1]}]" if literal.startswith("{") else literal)


def op_row(facts: Row | None, stateful: bool | None) -> Row:
    traits = [] if stateful is None else [STATEFUL if stateful else STATELESS]
    if facts is None:
        return {"traits": traits}
    traits += [DECLARES_EFFECTS] * facts["declares_effects"]
    traits += [t.removeprefix("::mlir::OpTrait::").strip() for t in facts["traits"] if not CLASS_TRAITS.fullmatch(t)]
    optional = {
        "attrs": {attribute["name"]: attribute_row(attribute) for attribute in facts["attributes"]},
        "derived": facts["derived"],
        "traits": traits,
        "effects": effects_text(facts["effects"]),
    }
    ports = {"in": [port_row(port) for port in facts["operands"]], "out": [port_row(port) for port in facts["results"]]}
    return ports | {key: value for key, value in optional.items() if value}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("facts", type=Path)
    facts = json.loads(parser.parse_args().facts.read_text())
    registry = registry_ops()
    rows = {name: op_row(facts.get(name), registry.get(name)) for name in sorted(facts | registry)}
    table.TABLE.write(rows | QUANTIZER_ROWS)
    print(f"{len(rows)} ops, {len(facts)} of them with signatures")


if __name__ == "__main__":
    main()
