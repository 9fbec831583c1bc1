func.func @main() -> tensor<!tf_type.resource> {
  %iterator = "tf.AnonymousIteratorV3"() {output_shapes = [#tf_type.shape<8>], output_types = [i64]} : () -> tensor<!tf_type.resource>
  return %iterator : tensor<!tf_type.resource>
}
