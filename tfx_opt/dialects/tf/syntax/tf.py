"""`tf` ops have only the generic syntax, and the dialect's types and attributes have moved to `tf_type`."""

from tfx_opt.dialects.legacy.syntax import named_attribute, named_type
from tfx_opt.text.actions import provide_syntax

__all__ = ["named_attribute", "named_type"]


provide_syntax("tf", __name__)
