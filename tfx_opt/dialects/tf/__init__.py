"""The `tf` dialect: TensorFlow's ops, each read from a generated table when it is first seen."""

from tfx_opt.dialects.tf.ops.table import make_spec
from tfx_opt.ir.spec import define_on_demand

define_on_demand("tf", make_spec)
