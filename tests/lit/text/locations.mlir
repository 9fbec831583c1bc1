// RUN: tfx-opt %s --mlir-print-debuginfo | FileCheck %s --check-prefix=ALIASES
// RUN: tfx-opt %s --mlir-print-debuginfo | tfx-opt --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// ALIASES: #[[X:.*]] = loc("x")
// ALIASES: module {
// ALIASES: "tf.Op"() : () -> () loc(#[[FIRST:.*]])
// ALIASES: #[[FIRST]] = loc("{{.*}}locations.mlir":13:3)

#caller = loc("train.py":8:2 to :9)
// CHECK: @f(%arg0: i1 loc("x"))
func.func @f(%x: i1 loc("x")) {
  // CHECK-NEXT: loc("{{.*}}locations.mlir":13:3)
  "tf.Op"() : () -> ()
  // CHECK-NEXT: loc(callsite("node"("lib.py":1:0) at "train.py":8:2 to :9))
  "tf.Op"() : () -> () loc(#defined_below)
  // CHECK-NEXT: loc(fused["a", "b"])
  "tf.Op"() : () -> () loc(fused["a", unknown, fused["b", "a"]])
  // CHECK-NEXT: loc(fused<"why">["a"])
  "tf.Op"() : () -> () loc(fused<"why">["a"])
  // CHECK-NEXT: return loc(unknown)
  return loc(unknown)
}
#defined_below = loc(callsite("node"("lib.py":1:0) at #caller))
