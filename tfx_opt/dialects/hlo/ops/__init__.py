"""What the ops are: their table, their attributes and types, and their effects."""
