"""The kernels of the executor. `execution/binding.py` says how to write one."""
