func.func @main() -> tensor<2xi32> {
  %two = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %tiled = "tf.Tile"(%two, %two) : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  return %tiled : tensor<2xi32>
}
