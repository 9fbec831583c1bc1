"""What the grammar's rules build, and how each custom syntax prints: one module for each owner.

A dialect's module lists its printers in `PRINTERS`. Modules are imported when first needed.
"""
