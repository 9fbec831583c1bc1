func.func @product(%x: tensor<2x3xf32>, %y: tensor<3x4xf32>) -> tensor<2x4xf32> {
  %0 = "tf.XlaDotV2"(%x, %y) {dimension_numbers = "\0A\01\01\12\01\00", precision_config = ""} : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

func.func @row(%x: tensor<2x3xf32>, %start: tensor<1xi32>) -> tensor<3xf32> {
  %sizes = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %0 = "tf.XlaGather"(%x, %start, %sizes) {dimension_numbers = "\0A\01\00\12\01\00\1A\01\00", indices_are_sorted = true} : (tensor<2x3xf32>, tensor<1xi32>, tensor<2xi32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}
