module attributes {tf.versions = {producer = 1 : i32}} {
  func.func @main(%x: tensor<2xf32> {tf._user_specified_name = "x"}) -> tensor<2xf32> {
    %0 = stablehlo.tanh %x : tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}
