// RUN: tfx-opt %s -canonicalize=test-convergence | FileCheck %s

!m = tensor<2x2xf32>
!c = tensor<2x2xcomplex<f32>>
!i = tensor<i32>
!table = tensor<2x!tf_type.stringref>
!list = tensor<!tf_type.variant<tensor<2xf32>>>

// CHECK-LABEL: func @adjoints
// CHECK-NEXT: "tf.MatMul"(%arg0, %arg0) <{grad_a = false, grad_b = false, transpose_a = false, transpose_b = true}>
// CHECK-NEXT: "tf.BatchMatMulV2"(%arg1, %arg1) <{adj_x = false, adj_y = true,
func.func @adjoints(%real: !m, %complex: !c) -> (!m, !c) {
  %a = "tf.BatchMatMul"(%real, %real) {adj_y = true} : (!m, !m) -> !m
  %b = "tf.BatchMatMul"(%complex, %complex) {adj_y = true} : (!c, !c) -> !c
  return %a, %b : !m, !c
}

// CHECK-LABEL: func @gathers
// CHECK-NEXT: %[[AXIS:.*]] = "tf.Const"() <{value = dense<0> : tensor<i32>}>
// CHECK-COUNT-2: "tf.GatherV2"(%arg0, %arg1, %[[AXIS]])
// CHECK-NEXT: return
func.func @gathers(%x: !m, %row: !i, %shape: tensor<1xi32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %a = "tf.Gather"(%x, %row) : (!m, !i) -> tensor<2xf32>
  %list = "tf.TensorListFromTensor"(%x, %shape) : (!m, tensor<1xi32>) -> !list
  %b = "tf.TensorListGetItem"(%list, %row, %shape) : (!list, !i, tensor<1xi32>) -> tensor<2xf32>
  return %a, %b : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func @tables
// CHECK-NEXT: %[[PRIVATE:.*]] = "tf.HashTable"()
// CHECK-NEXT: %[[NAMED:.*]] = "tf.HashTableV2"() {{.*}}shared_name = "words"
// CHECK-NEXT: "tf.LookupTableSizeV2"(%[[NAMED]])
// CHECK-NEXT: "tf.LookupTableSize"(%[[PRIVATE]])
func.func @tables() -> (tensor<i64>, tensor<i64>) {
  %named = "tf.HashTable"() {key_dtype = i64, value_dtype = f32, shared_name = "words"} : () -> !table
  %private = "tf.HashTable"() {key_dtype = i64, value_dtype = f32} : () -> !table
  %a = "tf.LookupTableSize"(%named) : (!table) -> tensor<i64>
  %b = "tf.LookupTableSize"(%private) : (!table) -> tensor<i64>
  return %a, %b : tensor<i64>, tensor<i64>
}

// One bitcast from i16 to i8 would give 2x2, not 4.
// CHECK-LABEL: func @bitcasts
// CHECK-NEXT: %[[WIDE:.*]] = "tf.Bitcast"(%arg0)
// CHECK-NEXT: %[[BYTES:.*]] = "tf.Bitcast"(%[[WIDE]])
// CHECK-NEXT: return %[[BYTES]], %arg0
func.func @bitcasts(%x: tensor<2xi16>) -> (tensor<4xi8>, tensor<2xi16>) {
  %wide = "tf.Bitcast"(%x) : (tensor<2xi16>) -> !i
  %bytes = "tf.Bitcast"(%wide) : (!i) -> tensor<4xi8>
  %back = "tf.Bitcast"(%wide) : (!i) -> tensor<2xi16>
  return %bytes, %back : tensor<4xi8>, tensor<2xi16>
}
