// RUN: tfx-opt %s -split-input-file -verify-diagnostics -stablehlo-test-tf-to-stablehlo | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-NEXT: "tf.PartitionedCall"{{.*}}f = @main_
// CHECK: func private @main_
// CHECK-NEXT: stablehlo.negate
func.func @predict(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "tf.PartitionedCall"(%x) {f = @main} : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func private @main(%x: tensor<4xf32>) -> tensor<4xf32> attributes {tf._noinline = true} {
  %0 = "tf.Neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// expected-error@+1 {{the module must have one entry, but has 0}}
module {}
