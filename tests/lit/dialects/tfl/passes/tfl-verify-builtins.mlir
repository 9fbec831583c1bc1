// RUN: not tfx-opt %s -tfl-verify-builtins 2>&1 | FileCheck %s
// RUN: not tfx-opt %s -tfl-verify-builtins=flex-ops 2>&1 | FileCheck %s --check-prefix=FLEX
// RUN: tfx-opt %s -tfl-verify-builtins=custom-ops

// CHECK: error: the model cannot be converted:
// CHECK-NEXT: Erf in node 'act' has no builtin: TFLite has no such op
// CHECK-NEXT: Tanh in node 'squash' has no builtin: {{.*}}f64
// CHECK-NEXT: remedy: give -emit-select-tf-ops
// CHECK-NEXT: OurOwn in node 'own' has no builtin
// CHECK-NEXT: remedy: {{.*}} --op-definitions; or give -emit-custom-ops

// FLEX: error: the model cannot be converted:
// FLEX-NEXT: OurOwn in node 'own'
func.func @main(%x: tensor<2xf64>) -> tensor<2xf64> {
  %0 = "tf.Erf"(%x) : (tensor<2xf64>) -> tensor<2xf64> loc("act")
  %1 = "tf.OurOwn"(%0) : (tensor<2xf64>) -> tensor<2xf64> loc("own")
  %2 = "tf.Tanh"(%1) : (tensor<2xf64>) -> tensor<2xf64> loc("squash")
  return %2 : tensor<2xf64>
}
