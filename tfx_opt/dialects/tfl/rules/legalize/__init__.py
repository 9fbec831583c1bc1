"""The rules that turn `tf` ops into `tfl` ops."""
