// RUN: tfx-opt %s -xla-legalize-tf=stablehlo=true --safe --check-semantics | FileCheck %s

// XLA cannot work out a shape that passes through a transpose.
// CHECK-LABEL: func.func @tile_gradient
// CHECK-NOT: transpose
// CHECK: return
func.func @tile_gradient(%x: tensor<?x3xf32>) -> tensor<?x?x?x?xf32> {
  %multiples = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %order = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %flat = "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32>
  %tiled = "tf.Tile"(%x, %multiples) : (tensor<?x3xf32>, tensor<2xi32>) -> tensor<?x6xf32>
  %sizes = "tf.Shape"(%x) : (tensor<?x3xf32>) -> tensor<2xi32>
  %rows = "tf.Pack"(%multiples, %sizes) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  %pairs = "tf.Transpose"(%rows, %order) : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  %shape = "tf.Reshape"(%pairs, %flat) : (tensor<2x2xi32>, tensor<1xi32>) -> tensor<4xi32>
  %y = "tf.Reshape"(%tiled, %shape) : (tensor<?x6xf32>, tensor<4xi32>) -> tensor<?x?x?x?xf32>
  return %y : tensor<?x?x?x?xf32>
}
