func.func @main(%x: tensor<2xi32>) -> tensor<2xf32> {
  %0 = "tf.XlaCallModule"(%x) {Sout = [#tf_type.shape<2>], module = "func.func @main(%x: tensor<2xi32>) -> tensor<2xf32> { %0 = stablehlo.convert %x : (tensor<2xi32>) -> tensor<2xf32> return %0 : tensor<2xf32> }", platforms = ["CPU"], version = 9 : i64} : (tensor<2xi32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
