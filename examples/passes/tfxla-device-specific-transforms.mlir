func.func @main() -> tensor<i32> {
  %algorithm = "tf.StatelessRandomGetAlg"() : () -> tensor<i32>
  return %algorithm : tensor<i32>
}
