// RUN: tfx-opt %s -canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: func.func @arrays
// CHECK: "tf.Const"() <{value = dense<{{.*}}> : tensor<2x1xi64>}>
// CHECK: "tfr.constant_tensor"
// CHECK-NOT: "tfr.constant_tensor"
func.func @arrays() -> (!tfr.tensor, !tfr.tensor) {
  %regular = tfr.constant [[1], [2]] -> !tfr.attr
  %ragged = tfr.constant [[1], [2, 3]] -> !tfr.attr
  %0 = "tfr.constant_tensor"(%regular) : (!tfr.attr) -> !tfr.tensor
  %1 = "tfr.constant_tensor"(%ragged) : (!tfr.attr) -> !tfr.tensor
  return %0, %1 : !tfr.tensor, !tfr.tensor
}

// CHECK-LABEL: func.func @beyond_the_list
// CHECK: tfr.get_element
func.func @beyond_the_list(%x: !tfr.tensor) -> !tfr.tensor {
  %index = arith.constant -1 : index
  %0 = "tfr.build_list"(%x) : (!tfr.tensor) -> !tfr.tensor_list
  %1 = tfr.get_element %0[%index] : (!tfr.tensor_list, index) -> !tfr.tensor
  return %1 : !tfr.tensor
}

// CHECK-LABEL: func.func @casts
// CHECK: %[[SURE:.*]] = "tf.EnsureShape"(%arg0) <{shape = #tf_type.shape<3x2>}>
// CHECK: %[[WRONG:.*]] = "tfr.cast"(%{{.*}}) : (!tfr.tensor) -> tensor<3x3xf32>
// CHECK: return %arg0, %[[SURE]], %[[WRONG]]
func.func @casts(%x: tensor<?x2xf32>) -> (tensor<?x2xf32>, tensor<3x2xf32>, tensor<3x3xf32>) {
  %0 = "tfr.cast"(%x) : (tensor<?x2xf32>) -> !tfr.tensor
  %1 = "tfr.cast"(%0) : (!tfr.tensor) -> tensor<?x2xf32>
  %2 = "tfr.cast"(%0) : (!tfr.tensor) -> tensor<3x2xf32>
  %3 = "tfr.cast"(%0) : (!tfr.tensor) -> tensor<3x3xf32>
  return %1, %2, %3 : tensor<?x2xf32>, tensor<3x2xf32>, tensor<3x3xf32>
}

// CHECK-LABEL: func.func @shapes
// CHECK: shape.const_shape [5, 2] : tensor<2xindex>
// CHECK: shape.shape_of %arg1
func.func @shapes(%x: tensor<5x2xf32>, %y: tensor<?x2xf32>) -> (tensor<2xindex>, !shape.shape) {
  %0 = "tfr.cast"(%x) : (tensor<5x2xf32>) -> !tfr.tensor
  %1 = tfr.get_shape %0 -> !shape.shape
  %2 = shape.to_extent_tensor %1 : !shape.shape -> tensor<2xindex>
  %3 = "tfr.cast"(%y) : (tensor<?x2xf32>) -> !tfr.tensor
  %4 = tfr.get_shape %3 -> !shape.shape
  return %2, %4 : tensor<2xindex>, !shape.shape
}
