"""One folder for each dialect, or family of dialects. The core imports only `builtin` and `func`."""
