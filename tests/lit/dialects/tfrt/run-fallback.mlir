// RUN: tfx-opt %s -tf-to-tfrt --mlir-print-debuginfo | tfx-translate -mlir-to-bef -o %t.bef
// RUN: tfx-translate -bef-to-mlir %t.bef | tfx-translate -mlir-to-bef --disable-optional-sections -o %t.bare.bef
// RUN: tfx-run %t.bef --entry table | FileCheck %s --check-prefix=TABLE
// RUN: tfx-run %t.bare.bef --entry table | FileCheck %s --check-prefix=TABLE
// RUN: tfx-run %t.bef --entry gpu | FileCheck %s --check-prefix=HANDLER
// RUN: tfx-run %t.bef --entry quantized | FileCheck %s --check-prefix=QUANTIZED
// RUN: not tfx-run %t.bef --entry unknown 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not tfx-run %t.bef --entry not_utf8 2>&1 | FileCheck %s --check-prefix=DAMAGED

// TABLE: out0 tensor<3xi32> -1 7 7 -1 7
func.func @table() -> tensor<3xi32> {
  %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, value_dtype = i32} : () -> tensor<!tf_type.resource>
  %keys = "tf.Const"() {value = dense<"b"> : tensor<1x!tf_type.string>} : () -> tensor<1x!tf_type.string>
  %values = "tf.Const"() {value = dense<7> : tensor<1xi32>} : () -> tensor<1xi32>
  "tf.LookupTableImportV2"(%table, %keys, %values) : (tensor<!tf_type.resource>, tensor<1x!tf_type.string>, tensor<1xi32>) -> ()
  %words = "tf.Const"() {value = dense<["b", "a", "b"]> : tensor<3x!tf_type.string>} : () -> tensor<3x!tf_type.string>
  %default = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.LookupTableFindV2"(%table, %words, %default) : (tensor<!tf_type.resource>, tensor<3x!tf_type.string>, tensor<i32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// HANDLER: out0 tensor<f32> -9
func.func @gpu() -> tensor<f32> {
  %0 = "tf.Const"() {device = "/device:GPU:0", value = dense<3.0> : tensor<f32>} : () -> tensor<f32>
  %v = "tf.VarHandleOp"() {device = "/device:GPU:0", container = "", shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %1 = "tf.Square"(%0) : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %1) {device = "/device:GPU:0"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %2 = "tf.ReadVariableOp"(%v) {device = "/device:GPU:0"} : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %3 = "tf.Neg"(%2) {device = "/device:GPU:0"} : (tensor<f32>) -> tensor<f32>
  return %3 : tensor<f32>
}

// QUANTIZED: out0 tensor<i8> 65
func.func @quantized() -> tensor<!tf_type.qint8> {
  %0 = "tf.Const"() {value = #tf_type<tensor_proto : "0x746674656E736F722464747970653A2044545F51494E54382074656E736F725F7368617065207B207D20696E745F76616C3A203635"> : tensor<!tf_type.qint8>} : () -> tensor<!tf_type.qint8>
  return %0 : tensor<!tf_type.qint8>
}

func.func @not_utf8() {
  // DAMAGED: op is not an op of TensorFlow's
  "tf.\FF"() : () -> ()
  return
}

func.func @unknown() -> tensor<f32> {
  // UNKNOWN: run-fallback.mlir:{{.*}} error: runtime error: 'tf.Denoise' op is not an op of TensorFlow's
  %0 = "tf.Denoise"() : () -> tensor<f32>
  return %0 : tensor<f32>
}
