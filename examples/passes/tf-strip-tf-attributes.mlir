module attributes {tf.versions = {producer = 2474 : i32}} {
  func.func @main(%x: tensor<f32> {tf._user_specified_name = "x"}) -> tensor<f32> attributes {tf.signature.is_stateful} {
    return %x : tensor<f32>
  }
}
