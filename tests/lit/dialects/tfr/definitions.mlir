// A model may hold its own definitions. The ops in its regions are replaced too.
// RUN: tfx-opt %s --op-definitions %s -tf-standard-pipeline --check-semantics | FileCheck %s

tfr.func @tf__double(%x: !tfr.tensor) -> !tfr.tensor {
  %y = tfr.call @tf__add_v2(%x, %x) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  tfr.return %y : !tfr.tensor
}

// CHECK-NOT: tfr.func
// CHECK: "tf.IfRegion"
// CHECK-NEXT: "tf.AddV2"(%arg1, %arg1)
func.func @main(%flag: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.IfRegion"(%flag) ({
    %1 = "tf.Double"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    "tf.Yield"(%1) : (tensor<2xf32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<2xf32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
