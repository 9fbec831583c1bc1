func.func @main(%ids: tensor<4xi32>) -> tensor<4xf32> {
  %scores = "tf._XlaHostComputeMlir"(%ids) {send_key = "ids", recv_key = "scores"} : (tensor<4xi32>) -> tensor<4xf32>
  return %scores : tensor<4xf32>
}
