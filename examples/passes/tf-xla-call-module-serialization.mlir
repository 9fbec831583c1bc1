func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<4>], _entry_function = @square, module = "", platforms = ["CPU"], version = 9 : i64} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

func.func private @square(%x: tensor<4xf32>) -> tensor<4xf32> attributes {_from_xla_call_module} {
  %y = stablehlo.multiply %x, %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
