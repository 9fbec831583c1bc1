"""What the ops must satisfy beyond their signatures."""
