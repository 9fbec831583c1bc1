"""What MLIR and TensorFlow printed before `std` was split up and `tf_type` was split off."""
