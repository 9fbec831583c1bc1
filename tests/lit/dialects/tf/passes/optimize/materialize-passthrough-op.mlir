// RUN: tfx-opt %s -split-input-file -verify-diagnostics -tf-materialize-passthrough-op | FileCheck %s

// CHECK-LABEL: func @swapped
// CHECK-NEXT: %[[NEG:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: return %arg1, %[[NEG]]
func.func @swapped(%x: tensor<f32>, %y: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %r:2 = "tf.MlirPassthroughOp"(%x, %y) {mlir_module = "!f = tensor<f32> func.func @main(%a: !f, %b: !f) -> (!f, !f) { %n = \"tf.Neg\"(%a) : (!f) -> !f return %b, %n : !f, !f }"} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}

// -----

func.func @malformed() {
  // expected-error @+1 {{could not parse attached MLIR module}}
  "tf.MlirPassthroughOp"() {mlir_module = "func.func @main("} : () -> ()
  return
}

// -----

func.func @no_main() {
  // expected-error @+1 {{expects a main() entry point}}
  "tf.MlirPassthroughOp"() {mlir_module = ""} : () -> ()
  return
}

// -----

func.func @wrong_arity(%x: tensor<f32>) {
  // expected-error @+1 {{has 1 operands, but main() in 'mlir_module' has 0}}
  "tf.MlirPassthroughOp"(%x) {mlir_module = "func.func @main() { return }"} : (tensor<f32>) -> ()
  return
}

// -----

func.func @helper() {
  // expected-error @+1 {{because it refers to @helper}}
  "tf.MlirPassthroughOp"() {mlir_module = "func.func private @helper() func.func @main() { call @helper() : () -> () return }"} : () -> ()
  return
}
