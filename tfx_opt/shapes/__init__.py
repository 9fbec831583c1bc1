"""What the shape functions of all dialects share."""
