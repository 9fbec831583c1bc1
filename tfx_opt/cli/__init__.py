"""The commands, one module each, and what they share. Only this folder imports click and rich."""

import gc

# Importing a command makes no garbage, and looking for some costs a twentieth of a short run.
gc.set_threshold(100_000)
