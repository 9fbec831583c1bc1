// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-guarantee-all-funcs-one-use | FileCheck %s

// CHECK-LABEL: func @top
// CHECK-NEXT: f = @middle}
// CHECK-NEXT: f = @middle_0}
// CHECK: func @middle()
// CHECK-NEXT: f = @leaf}
// CHECK: func private @middle_0()
// CHECK-NEXT: f = @leaf_1}
// CHECK: func private @leaf_1()
func.func @top() {
  "tf.LegacyCall"() {f = @middle} : () -> ()
  "tf.LegacyCall"() {f = @middle} : () -> ()
  return
}
func.func @middle() {
  "tf.LegacyCall"() {f = @leaf} : () -> ()
  return
}
func.func private @leaf()

// -----

// expected-error @+1 {{cannot be transformed to one use for all functions: @countdown}}
module {
  func.func @countdown(%more: tensor<i1>) {
    "tf.If"(%more, %more) {then_branch = @countdown, else_branch = @stop, is_stateless = true} : (tensor<i1>, tensor<i1>) -> ()
    return
  }
  func.func private @stop(tensor<i1>)
}
