"""The rules of `tfl-prepare-tf`, which bring `tf` ops into the forms that TFLite has."""
