func.func @main() {
  %rows = "tf.RecvTPUEmbeddingActivations"() {config = "tables"} : () -> tensor<8x4xf32>
  %gradient = "tf.Neg"(%rows) : (tensor<8x4xf32>) -> tensor<8x4xf32>
  "tf.SendTPUEmbeddingGradients"(%gradient) {config = "tables", operandSegmentSizes = array<i32: 1, 0>} : (tensor<8x4xf32>) -> ()
  return
}
