// RUN: tfx-opt %s -stablehlo-legalize-composite-to-call=except=nn.kept --check-semantics | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-NEXT: %[[CALLED:.*]] = call @negate(%arg0)
// CHECK-NEXT: stablehlo.composite "nn.kept" %[[CALLED]]
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.composite "nn.negate" %x {decomposition = @negate} : (tensor<2xf32>) -> tensor<2xf32>
  %1 = stablehlo.composite "nn.kept" %0 {decomposition = @negate} : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

func.func private @negate(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.negate %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}
