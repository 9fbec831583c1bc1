"""The file formats that a module is read from and written to. `registry` lists them, and `access` chooses one."""
