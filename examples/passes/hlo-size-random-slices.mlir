func.func @main(%x: tensor<12xf32>, %seed: tensor<2xi32>) -> tensor<?xf32> {
  %scalar = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %scale = "tf.Const"() {value = dense<8.0> : tensor<f32>} : () -> tensor<f32>
  %size = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %step = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %fraction = "tf.StatelessRandomUniform"(%scalar, %seed) : (tensor<0xi32>, tensor<2xi32>) -> tensor<f32>
  %scaled = "tf.Mul"(%fraction, %scale) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %start = "tf.Cast"(%scaled) : (tensor<f32>) -> tensor<i32>
  %stop = "tf.AddV2"(%start, %size) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %begin = "tf.Pack"(%start) : (tensor<i32>) -> tensor<1xi32>
  %end = "tf.Pack"(%stop) : (tensor<i32>) -> tensor<1xi32>
  %crop = "tf.StridedSlice"(%x, %begin, %end, %step) : (tensor<12xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %y = "tf.Identity"(%crop) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
