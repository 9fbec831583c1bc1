// options: device-type=XLA_CPU_JIT
func.func @main() -> tensor<i32> {
  %algorithm = "tf.StatelessRandomGetAlg"() : () -> tensor<i32>
  return %algorithm : tensor<i32>
}
