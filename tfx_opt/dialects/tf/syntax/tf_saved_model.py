"""The ops of `tf_saved_model` have only the generic syntax."""

PRINTERS: dict[str, object] = {}
