func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Exp"(%x) : (tensor<f32>) -> tensor<f32> loc("exp"("train.py":12:0))
  return %y : tensor<f32>
}
