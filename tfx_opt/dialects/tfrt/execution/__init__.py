"""The executor of BEF programs: their kernels run as their operands become ready, and errors travel as values."""
