func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.MlirPassthroughOp"(%x) {
    mlir_module = "func.func @main(%a: tensor<f32>) -> tensor<f32> { %b = \"tf.Exp\"(%a) : (tensor<f32>) -> tensor<f32> return %b : tensor<f32> }"
  } : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
