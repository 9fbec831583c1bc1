"""What the `tfl` ops are: their table, its constraints, and the dialect's attributes and types."""
