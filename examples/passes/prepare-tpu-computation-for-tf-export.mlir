func.func @main(%x: tensor<4xf32> {mhlo.sharding = "{replicated}"}) -> tensor<4xf32> {
  "tf.XlaSendToHost"(%x) {key = "log"} : (tensor<4xf32>) -> ()
  %y = "tf._XlaHostComputeMlir"(%x) {send_key = "args", recv_key = "results"} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
