"""What each op, type and attribute of the family is."""
