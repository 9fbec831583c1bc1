func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tfr.cast"(%x) : (tensor<2xf32>) -> !tfr.tensor
  %1 = tfr.call @tf__square(%0) : (!tfr.tensor) -> !tfr.tensor
  %2 = "tfr.cast"(%1) : (!tfr.tensor) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}
