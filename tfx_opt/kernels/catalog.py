"""Which module of `ops` holds each op's kernel, so that asking loads neither that module nor numpy."""

_OPS_BY_FAMILY = {
    "arithmetic": "Add AddV2 Mul Sub",
    "identity": "Const HostConst Identity arith.constant",
}

FAMILY_OF = {
    name if "." in name else f"tf.{name}": family
    for family, names in _OPS_BY_FAMILY.items()
    for name in names.split()
}


def has_kernel(op_name: str) -> bool:
    return op_name in FAMILY_OF
