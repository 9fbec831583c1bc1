"""Rules on quantized `tfl` ops, and on the casts around them."""
