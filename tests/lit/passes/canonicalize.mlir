// RUN: tfx-opt %s -canonicalize | FileCheck %s --check-prefixes=CHECK,RULES,APART
// RUN: tfx-opt %s -canonicalize=top-down=false | FileCheck %s --check-prefixes=CHECK,RULES,APART
// RUN: tfx-opt %s -canonicalize=region-simplify=aggressive | FileCheck %s --check-prefixes=CHECK,RULES,MERGED
// RUN: tfx-opt %s -canonicalize=disable-patterns=subtract_negation | FileCheck %s --check-prefixes=CHECK,NONE,APART
// RUN: tfx-opt %s -canonicalize=enable-patterns=add_numbers | FileCheck %s --check-prefixes=CHECK,NONE,APART
// RUN: not tfx-opt %s -canonicalize='max-iterations=1 test-convergence' 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: not tfx-opt %s -canonicalize=region-simplify=very 2>&1 | FileCheck %s --check-prefix=LEVEL

// SHORT: error: {{.*}} did not converge in 1 iteration
// LEVEL: takes 'disabled' or 'normal' or 'aggressive', not 'very'

!f = tensor<f32>

// CHECK-LABEL: func @hoists_and_merges
// CHECK-NEXT: %[[FIVE:.*]] = "tf.Const"
// RULES-NEXT: "tf.AddV2"(%arg0, %arg0)
// NONE: "tf.Sub"
// CHECK: "tf.Use"(%{{.*}}, %[[FIVE]], %[[FIVE]])
func.func @hoists_and_merges(%x: !f) {
  %minus = "tf.Neg"(%x) : (!f) -> !f
  %twice = "tf.Sub"(%x, %minus) : (!f, !f) -> !f
  %five = "tf.Const"() {value = dense<5.0> : !f} : () -> !f
  "tf_device.cluster"() ({
    %again = "tf.Const"() {value = dense<5.0> : !f} : () -> !f
    "tf.Use"(%twice, %five, %again) : (!f, !f, !f) -> ()
    tf_device.return
  }) : () -> ()
  return
}

// CHECK-LABEL: func @twin_blocks
// APART: cf.cond_br
// MERGED: arith.select %arg0, %arg1, %arg2
// MERGED-NEXT: "tf.Use"
// MERGED-NEXT: return
func.func @twin_blocks(%p: i1, %x: !f, %y: !f) {
  cf.cond_br %p, ^left, ^right
^left:
  "tf.Use"(%x) : (!f) -> ()
  return
^right:
  "tf.Use"(%y) : (!f) -> ()
  return
}
