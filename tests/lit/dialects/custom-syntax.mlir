// RUN: tfx-opt %s | tfx-opt | FileCheck %s
// RUN: tfx-opt %s --mlir-print-op-generic | tfx-opt | FileCheck %s

// CHECK: func.func private @"two words"(i1 {tf.first}, f32) -> (f32 {tf.unit = "m"}) attributes {no_inline}
func.func private @"two words"(i1 {tf.first}, f32) -> (f32 {tf.unit = "m"}) attributes {no_inline}

// CHECK-LABEL: func @scalars
// CHECK-NEXT: %c-3_i8 = arith.constant -3 : i8
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %cst = arith.constant 2.500000e+00 : f32
// CHECK-NEXT: %0 = arith.muli %c-3_i8, %c-3_i8 overflow<nsw> : i8
// CHECK-NEXT: %1 = arith.cmpi ult, %0, %c-3_i8 : i8
// CHECK-NEXT: %extracted = tensor.extract %arg0[%c0] : tensor<4xf32>
// CHECK-NEXT: %2 = arith.select %1, %cst, %extracted : f32
// CHECK-NEXT: %3 = call @"two words"(%1, %2) : (i1, f32) -> f32
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<4xf32> to tensor<*xf32>
// CHECK-NEXT: cf.cond_br %1, ^bb1(%3 : f32), ^bb2
// CHECK-NEXT: ^bb1(%4: f32):
// CHECK-SAME: 2 preds: ^bb0, ^bb2
// CHECK-NEXT: return %4 : f32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.switch %0 : i8, [
// CHECK-NEXT:   default: ^bb2,
// CHECK-NEXT:   -1: ^bb1(%cst : f32)
func.func @scalars(%t: tensor<4xf32>) -> f32 {
  %three = arith.constant 253 : i8
  %zero = arith.constant 0 : index
  %half = arith.constant 2.5 : f32
  %nine = arith.muli %three, %three overflow<nsw> : i8
  %less = arith.cmpi ult, %nine, %three : i8
  %first = tensor.extract %t[%zero] : tensor<4xf32>
  %chosen = arith.select %less, %half, %first : f32
  %called = func.call @"two words"(%less, %chosen) : (i1, f32) -> f32
  %loose = tensor.cast %t : tensor<4xf32> to tensor<*xf32>
  cf.cond_br %less, ^done(%called : f32), ^spin
^done(%result: f32):
  func.return %result : f32
^spin:
  cf.switch %nine : i8, [default: ^spin, -1: ^done(%half : f32)]
}

// Packed inputs move behind the replicated ones.
// CHECK-LABEL: func @devices
// CHECK-NEXT: %0:2 = tf_device.replicate([%arg0, %arg1] as %arg2: tensor<i1>, %arg1 as %arg3: tensor<i1>) {n = 2 : i32} {
// CHECK-NEXT:   tf_device.return %arg3 : tensor<i1>
// CHECK: tf_device.send %0#1 "k" "worker" : tensor<i1>
// CHECK-NEXT: %1 = tf_device.receive "k" "chief" {device = "cpu"} : tensor<i1>
// CHECK-NEXT: tf_device.remote_run "worker" @devices(%1, %1) : (tensor<i1>, tensor<i1>) -> ()
func.func @devices(%a: tensor<i1>, %b: tensor<i1>) {
  %r:2 = tf_device.replicate(%b as %all: tensor<i1>, [%a, %b] as %each: tensor<i1>) {n = 2 : i32} {
    tf_device.return %all : tensor<i1>
  }
  tf_device.send %r#1 "k" "worker" : tensor<i1>
  %got = tf_device.receive "k" "chief" {device = "cpu"} : tensor<i1>
  tf_device.remote_run "worker" @devices(%got, %got) : (tensor<i1>, tensor<i1>) -> ()
  return
}

// An input may be more exact than its argument, though only the argument's type is written.
// CHECK-LABEL: func @refined_inputs(%arg0: tensor<2xi1>)
// CHECK-NEXT: tf_device.replicate(%arg0 as %arg1: tensor<?xi1>)
func.func @refined_inputs(%a: tensor<2xi1>) {
  tf_device.replicate(%a as %all: tensor<?xi1>) {n = 2 : i32} {}
  return
}

// An op's own attributes print as properties, and several results take their declared names.
// CHECK-LABEL: func @tf_ops
// CHECK-NEXT: %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> {device = ""}
// CHECK-NEXT: %values, %indices = "tf.TopKV2"(%arg0, %cst) <{sorted = false}>
// CHECK-NEXT: %0:2 = "tf.NotModelled"() {sorted = false}
// CHECK-NEXT: %1 = "tf.VarHandleOp"() <{container = "", shared_name = "w"}>
func.func @tf_ops(%x: tensor<4xf32>) {
  %k = "tf.Const"() {value = dense<1> : tensor<i32>, device = ""} : () -> tensor<i32>
  %top:2 = "tf.TopKV2"(%x, %k) {sorted = false} : (tensor<4xf32>, tensor<i32>) -> (tensor<1xf32>, tensor<1xi32>)
  %a, %b = "tf.NotModelled"() {sorted = false} : () -> (i1, i1)
  %w = "tf.VarHandleOp"() {shared_name = "w"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  return
}
