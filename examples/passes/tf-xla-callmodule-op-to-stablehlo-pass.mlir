func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<?>], module = "func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {\0A%y = stablehlo.sine %x : tensor<?xf32>\0Areturn %y : tensor<?xf32>\0A}", platforms = ["CPU"], version = 9 : i64} : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
