// RUN: tfx-opt %s -quant-duplicate-shape-determining-constants | FileCheck %s

// CHECK: %cst = "tf.Const"() <{value = dense<2>
// CHECK-NEXT: %cst_0 = "tf.Const"() <{value = dense<2>
// CHECK-NEXT: %0 = "tf.Square"(%cst_0)
// CHECK-NEXT: %1 = "tf.Tile"(%cst, %0)
// CHECK-NEXT: "tf.Reshape"(%1, %arg0)
func.func @only_the_shape(%shape: tensor<2xi32>) -> tensor<?x?xi32> {
  %two = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %four = "tf.Square"(%two) : (tensor<1xi32>) -> tensor<1xi32>
  %tiled = "tf.Tile"(%two, %four) : (tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
  %y = "tf.Reshape"(%tiled, %shape) : (tensor<4xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  return %y : tensor<?x?xi32>
}
