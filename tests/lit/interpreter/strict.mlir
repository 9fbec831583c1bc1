// RUN: rm -f %t.mlir && not tfx-opt %s --check-strict -cse -o %t.mlir 2>&1 | FileCheck %s
// RUN: not test -e %t.mlir
// RUN: tfx-opt %s --check-semantics -cse -o %t.mlir && test -e %t.mlir

// CHECK: error: the check is strict, and could not check everything:
// CHECK-NEXT: @unknown is not checked: 'tf.Mystery' op has no kernel
// CHECK-NEXT: @rare has a branch or a loop body that never ran: {{.*}}strict.mlir:17:8
// CHECK-NOT: @fine

func.func @unknown() -> tensor<f32> {
  %y = "tf.Mystery"() : () -> tensor<f32>
  return %y : tensor<f32>
}

func.func @rare(%x: tensor<f32>) -> tensor<f32> {
  %is_nan = "tf.IsNan"(%x) : (tensor<f32>) -> tensor<i1>
  %y = "tf.IfRegion"(%is_nan) ({
    %zero = "tf.ZerosLike"(%x) : (tensor<f32>) -> tensor<f32>
    "tf.Yield"(%zero) : (tensor<f32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<f32>) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<f32>
  return %y : tensor<f32>
}

func.func @fine(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
