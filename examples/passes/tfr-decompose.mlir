tfr.func private @tf__cube(%x: !tfr.tensor) -> !tfr.tensor {
  %0 = tfr.call @tf__square(%x) : (!tfr.tensor) -> !tfr.tensor
  %1 = tfr.call @tf__mul(%0, %x) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  tfr.return %1 : !tfr.tensor
}
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Cube"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
