"""What the rules of the grammar's core build: one module for each owner, imported when first needed."""
