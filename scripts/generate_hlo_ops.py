"""Write tfx_opt/dialects/hlo/ops/ops.tsv from the facts of the dialects stablehlo, chlo and mhlo.

python scripts/generate_hlo_ops.py hlo-op-facts.json
"""

from __future__ import annotations

import argparse
import json
import re
from pathlib import Path
from typing import Any

from tfx_opt.dialects.hlo.ops import attributes, constraints, table
from tfx_opt.ir import spec
from tfx_opt.ir.op_table import Row

ELEMENTS = {
    "bool": "bool",
    "2/4/8/16/32/64-bit integer": "integer",
    "integer": "integer",
    "2/4/8/16/32/64-bit signless integer": "signless",
    "2/4/8/16/32/64-bit unsigned integer": "unsigned",
    "index": "index",
    "32-bit signless integer": "i32",
    "32-bit unsigned integer": "ui32",
    "64-bit unsigned integer": "ui64",
    "4/6/8/16/32/64-bit float": "float",
    "32/64-bit float": "f32/f64",
    "complex type with 32/64-bit float elements": "complex",
    "per-tensor integer quantized": "quantized",
    "per-axis integer quantized": "per-axis",
}
SHAPES = {
    "": "any",
    "ranked ": "ranked",
    "statically shaped ": "static",
    "statically shaped or single bounded dimension ": "bounded",
    "0D ": "0D",
    "1D ": "1D",
    "statically shaped 1-dimensional ": "static-1D",
    "statically shaped 1-dimensional integer ": "static-1D",
    "statically shaped 2-dimensional integer ": "static-2D",
}
KINDS = {constraint.description: name for name, constraint in reversed(constraints.KINDS.items())} | {
    "Custom call API version": "api-version",
    "Array of layout (1D tensor of index type) attributes": "layouts",
    "TypedAttr instance": "typed",
    "Precision Config attribute": "#precision...",
    "Aliasing attribute for outputs and operands of CustomCall": "#output_operand_alias...",
    "Aliasing attribute for outputs and operands of Fusion": "#output_operand_alias...",
}
KINDS |= {f"enum {kind.__name__}": f"#{name}" for name, twins in attributes.CLASSES.items() for kind in twins.values()}
MATRICES = {"padding": "pairs", "source_target_pairs": "pairs", "replica_groups": "groups"}
TRAITS = {
    "Pure": spec.PURE,
    "NoMemoryEffect": spec.PURE,
    "IsCommutative": spec.COMMUTATIVE,
    "IsTerminator": spec.TERMINATOR,
    "ConstantLike": spec.CONSTANT,
    **{trait: trait for trait in (table.ELEMENTWISE, table.BROADCASTING, table.SAME_SHAPE, table.COMPATIBLE_TYPES)},
}
ALWAYS_WRITTEN = ("infeed_config", "outfeed_config")


def short_form(wording: str) -> str:
    wording = wording.removeprefix("variadic of ")
    if wording.startswith("async_bundle"):
        return "bundle"
    plain, has_tuple, _ = wording.partition("nested tuple")
    tensors = re.findall(r"(?:^|values or )(.*?)tensor of (.*?) (?=values)", plain)
    elements = dict.fromkeys([ELEMENTS[name] for _, names in tensors for name in names.split(" or ")])
    forms = [" ".join([SHAPES[tensors[0][0]], *elements])] if tensors else []
    return "|".join(forms + ["token"] * ("token" in plain) + ["tuple"] * bool(has_tuple))


def port_row(port: Row) -> list[str]:
    is_run = port["arity"] == "variadic"
    name = port["name"] or ("results" if is_run else "result")
    return [name + "..." * is_run, short_form(port["must_be"])]


def default_value(text: str, kind: str) -> Any:
    if kind == "api-version":
        return ["UNSPECIFIED", "ORIGINAL"].index(text.rpartition("API_VERSION_")[2])
    if text == "{}":
        return {} if kind == "dictionary" else []
    return text if text.isupper() else json.loads(text)


def attribute_row(attribute: Row) -> Row:
    name, wording = attribute["name"], attribute["must_be"]
    kind = f"#{wording.partition('.')[2]}" if wording.startswith("#") else KINDS[wording]
    row: Row = {"kind": MATRICES.get(name, kind) if kind == "dense-ints" else kind}
    if attribute.get("optional") and name not in ALWAYS_WRITTEN:
        row["optional"] = 1
    if attribute.get("default") and kind != "unit":
        row["default"] = default_value(attribute["default"], kind)
    return row


def op_row(facts: Row) -> Row:
    traits = [TRAITS[trait] for trait in facts["traits"] if trait in TRAITS]
    if "HasRecursiveMemoryEffects" in facts["traits"] and not facts["regions"]:
        traits.append(spec.PURE)
    optional = {
        "attrs": {attribute["name"]: attribute_row(attribute) for attribute in facts["attributes"]},
        "regions": [region["name"] + "..." * (region["arity"] == "variadic") for region in facts["regions"]],
        "traits": traits,
        "folds": int("folder" in facts["has"]),
    }
    ports = {"in": [port_row(port) for port in facts["operands"]], "out": [port_row(port) for port in facts["results"]]}
    return ports | {key: value for key, value in optional.items() if value}


def twin_row(twin: Row, differences: Row) -> Row:
    shared = {attribute["name"]: attribute for attribute in twin["attributes"]}
    changed = dict(differences.get("attributes", {}))
    if "window_reversal" in shared:  # The facts leave this difference out.
        changed["window_reversal"] = constraints.KINDS["dense-flags"].description
    attrs = {}
    for name, wording in changed.items():
        own = {"optional": True, "default": "NONE" if name == "custom_call_schedule" else None}
        attrs[name] = attribute_row({**shared.get(name, own), "name": name, "must_be": wording})
    optional = {
        "attrs": attrs,
        "folds": int("folder" in differences.get("also_has", ())),
        "generic": int(differences.get("custom_syntax") is False),
    }
    return {"twin": 1} | {key: value for key, value in optional.items() if value}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("facts", type=Path)
    facts = json.loads(parser.parse_args().facts.read_text())
    ops = facts["ops"]
    rows = {name: op_row(each) for name, each in ops.items() if name.startswith(("stablehlo.", "chlo.", "mhlo."))}
    for name, differences in facts["mhlo_twins"].items():
        rows[name] = twin_row(ops[name.replace("mhlo.", "stablehlo.")], differences)
    table.TABLE.write(dict(sorted(rows.items())))
    print(f"{len(rows)} ops")


if __name__ == "__main__":
    main()
