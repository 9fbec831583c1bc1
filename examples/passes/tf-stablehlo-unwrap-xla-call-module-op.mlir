func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<4>], _entry_function = @negated, module = "", platforms = ["CPU"], version = 9 : i64} : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func private @negated(%x: tensor<4xf32>) -> tensor<4xf32> attributes {_from_xla_call_module} {
  %0 = stablehlo.negate %x : tensor<4xf32>
  return %0 : tensor<4xf32>
}
