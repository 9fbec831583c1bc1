// RUN: tfx-opt %s -tf-simple-device-assignment --check-semantics | FileCheck %s --check-prefixes=CHECK,SIMPLE
// RUN: tfx-opt %s -tf-device-assignment-by-func-attr --check-semantics | FileCheck %s --check-prefixes=CHECK,OWN

// CHECK-LABEL: func @placed
func.func @placed(%c: tensor<i1>) -> tensor<f32> attributes {tf.device = "own"} {
  // CHECK-NEXT: arith.constant dense<1.000000e+00> : tensor<f32>
  %x = arith.constant dense<1.0> : tensor<f32>
  // CHECK-NEXT: "tf.Sin"{{.*}}device = "kept"
  %y = "tf.Sin"(%x) {device = "kept"} : (tensor<f32>) -> tensor<f32>
  %z = "tf.IfRegion"(%c) ({
    // SIMPLE: "tf.Cos"{{.*}}device = "cpu"
    // OWN: "tf.Cos"{{.*}}device = "own"
    %cos = "tf.Cos"(%y) {device = ""} : (tensor<f32>) -> tensor<f32>
    "tf.Yield"(%cos) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%y) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return %z : tensor<f32>
}

// CHECK-LABEL: func @unplaced
func.func @unplaced(%x: tensor<f32>) -> tensor<f32> {
  // SIMPLE-NEXT: "tf.Sin"(%arg0) {device = "cpu"}
  // OWN-NEXT: "tf.Sin"(%arg0) :
  %y = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
