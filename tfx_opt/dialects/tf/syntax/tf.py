"""`tf` ops have only the generic syntax, and the dialect's types and attributes have moved to `tf_type`."""

from tfx_opt.dialects.legacy.syntax import named_attribute, named_type
from tfx_opt.text.hooks import hand_written

__all__ = ["named_attribute", "named_type"]

HAS_ONLY_GENERIC_OPS = True

hand_written("tf", __name__)
