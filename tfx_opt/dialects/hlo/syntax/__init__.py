"""The custom syntax of the three dialects. Each module loads when text first needs it."""
