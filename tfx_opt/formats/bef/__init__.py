"""BEF, the file that TFRT executes."""
