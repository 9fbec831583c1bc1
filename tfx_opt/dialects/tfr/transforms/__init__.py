"""The steps from a custom op to the ops that define it."""
