"""The commands, one module each, and what they share. Only this folder imports click and rich."""
