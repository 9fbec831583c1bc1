"""The files of a SavedModel, as constants that name them."""

from __future__ import annotations

import posixpath

from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.ir import DenseStringsAttr, Operation, TensorType
from tfx_opt.ir.spelling import to_bytes

FROM_TEXT_FILE = "tf.InitializeTableFromTextFileV2"


def new_path_constant(asset: Operation, folder: str, shape: tuple[int, ...] = ()) -> Operation:
    """A `tf.Const` that is in no block yet. An asset's file name is relative to the model's `folder`."""
    path = posixpath.join(folder, asset.get_str("filename") or "")
    value = DenseStringsAttr(TensorType(shape, STRING), (to_bytes(path),))
    return Operation.create("tf.Const", (), [value.type], {"value": value}, location=asset.location)
