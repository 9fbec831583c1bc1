"""`tf` ops have only the generic syntax, and the dialect's types and attributes have moved to `tf_type`."""

from tfx_opt.dialects.legacy.syntax import named_attribute, named_type

__all__ = ["named_attribute", "named_type"]
