"""What the passes that turn lists, stacks, arrays and optionals into plain tensors share."""
