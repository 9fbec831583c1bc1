func.func @between_layers(%x: tensor<2xi32>) -> tensor<2xf32> {
  %low = "tf.Const"() {value = dense<-128> : tensor<i32>} : () -> tensor<i32>
  %high = "tf.Const"() {value = dense<127> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.ClipByValue"(%x, %low, %high) : (tensor<2xi32>, tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %1 = "tf.Cast"(%0) : (tensor<2xi32>) -> tensor<2xi8>
  %2 = "tf.Cast"(%1) : (tensor<2xi8>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}
