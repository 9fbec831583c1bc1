"""The checks on `tfl` ops that go beyond their declared signatures. Messages keep TFLite's wording."""
