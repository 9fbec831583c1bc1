// RUN: tfx-opt %s -strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK: @f(%arg0: i1 loc(unknown))
// CHECK-NEXT: "tf.Op"() : () -> () loc(unknown)
// CHECK-NEXT: return loc(unknown)
// CHECK-NEXT: } loc(unknown)
// CHECK-NEXT: } loc(unknown)
func.func @f(%x: i1 loc("x")) {
  "tf.Op"() : () -> () loc("node")
  return
}
