// RUN: tfx-opt %s -tf-drop-compilation-marks -inline --safe --check-semantics | FileCheck %s
// RUN: tfx-opt %s -tfl-preserve-pipeline -inline --safe | FileCheck %s

// CHECK-LABEL: func.func @main(
// CHECK-NEXT: "tf.Neg"
// CHECK-NEXT: return
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.PartitionedCall"(%x) {f = @compiled, _XlaMustCompile = true} : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

func.func private @compiled(%x: tensor<2xf32>) -> tensor<2xf32> attributes {tf._XlaMustCompile = true, tf._noinline = true} {
  %y = "tf.Neg"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
