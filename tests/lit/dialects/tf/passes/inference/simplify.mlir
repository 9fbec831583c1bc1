// RUN: tfx-opt %s -tf-simplify-for-inference --check-semantics | FileCheck %s

!batch = tensor<?x4xf32>

// CHECK-LABEL: func @flatten
// CHECK-NEXT: %[[SHAPE:.*]] = "tf.Const"() <{value = dense<[-1, 6]>
// CHECK-NEXT: %[[Y:.*]] = "tf.Reshape"(%arg0, %[[SHAPE]])
// CHECK-NEXT: return %[[Y]]
func.func @flatten(%x: tensor<?x2x3xf32>) -> tensor<?x6xf32> {
  %shape = "tf.Shape"(%x) : (tensor<?x2x3xf32>) -> tensor<3xi32>
  %size:3 = "tf.Unpack"(%shape) : (tensor<3xi32>) -> (tensor<i32>, tensor<i32>, tensor<i32>)
  %area = "tf.Mul"(%size#1, %size#2) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %flat = "tf.Pack"(%size#0, %area) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %y = "tf.Reshape"(%x, %flat) : (tensor<?x2x3xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %same = "tf.Identity"(%y) : (tensor<?x?xf32>) -> tensor<?x6xf32>
  return %same : tensor<?x6xf32>
}

// -1 could stand for any size here.
// CHECK-LABEL: func @empty
// CHECK: "tf.Pack"
func.func @empty(%x: tensor<?x0xf32>) -> tensor<0x?xf32> {
  %shape = "tf.Shape"(%x) : (tensor<?x0xf32>) -> tensor<2xi32>
  %size:2 = "tf.Unpack"(%shape) : (tensor<2xi32>) -> (tensor<i32>, tensor<i32>)
  %turned = "tf.Pack"(%size#1, %size#0) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %y = "tf.Reshape"(%x, %turned) : (tensor<?x0xf32>, tensor<2xi32>) -> tensor<0x?xf32>
  return %y : tensor<0x?xf32>
}

// CHECK-LABEL: func @transposes_cancel
// CHECK-NEXT: %[[C:.*]] = "tf.Const"() {{.*}} -> tensor<1x1x3xf32>
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"(%arg0, %[[C]])
// CHECK-NEXT: %[[Y:.*]] = "tf.Relu"(%[[SUM]])
// CHECK-NEXT: return %[[Y]]
func.func @transposes_cancel(%x: tensor<2x4x3xf32>) -> tensor<2x4x3xf32> {
  %there = "tf.Const"() {value = dense<[2, 0, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %back = "tf.Const"() {value = dense<[1, 2, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %bias = "tf.Const"() {value = dense<[[[1.0]], [[2.0]], [[3.0]]]> : tensor<3x1x1xf32>} : () -> tensor<3x1x1xf32>
  %0 = "tf.Transpose"(%x, %there) : (tensor<2x4x3xf32>, tensor<3xi32>) -> tensor<3x2x4xf32>
  %1 = "tf.AddV2"(%0, %bias) : (tensor<3x2x4xf32>, tensor<3x1x1xf32>) -> tensor<3x2x4xf32>
  %2 = "tf.Relu"(%1) : (tensor<3x2x4xf32>) -> tensor<3x2x4xf32>
  %3 = "tf.Transpose"(%2, %back) : (tensor<3x2x4xf32>, tensor<3xi32>) -> tensor<2x4x3xf32>
  return %3 : tensor<2x4x3xf32>
}

// CHECK-LABEL: func @kept_axes
// CHECK: %[[Y:.*]] = "tf.Mean"{{.*}}keep_dims = true
// CHECK-NEXT: return %[[Y]]
func.func @kept_axes(%x: tensor<?x2x3xf32>) -> tensor<?x1x3xf32> {
  %axis = "tf.Const"() {value = dense<-2> : tensor<i32>} : () -> tensor<i32>
  %mean = "tf.Mean"(%x, %axis) : (tensor<?x2x3xf32>, tensor<i32>) -> tensor<?x3xf32>
  %y = "tf.ExpandDims"(%mean, %axis) : (tensor<?x3xf32>, tensor<i32>) -> tensor<?x1x3xf32>
  return %y : tensor<?x1x3xf32>
}

// CHECK-LABEL: func @dropout
// CHECK: %[[MASK:.*]] = "tf.GreaterEqual"
// CHECK-NEXT: %[[Y:.*]] = "tf.SelectV2"(%[[MASK]], %arg0,
// CHECK-NEXT: return %arg0, %arg0, %[[Y]]
func.func @dropout(%x: !batch) -> (!batch, !batch, !batch) {
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %shape = "tf.Shape"(%x) : (!batch) -> tensor<2xi32>
  %noise = "tf.RandomUniform"(%shape) {seed = 1 : i64, seed2 = 2 : i64} : (tensor<2xi32>) -> !batch
  %all = "tf.GreaterEqual"(%noise, %zero) : (!batch, tensor<f32>) -> tensor<?x4xi1>
  %new = "tf.SelectV2"(%all, %x, %zero) : (tensor<?x4xi1>, !batch, tensor<f32>) -> !batch
  %raised = "tf.AddV2"(%one, %noise) : (tensor<f32>, !batch) -> !batch
  %ones = "tf.Floor"(%raised) : (!batch) -> !batch
  %old = "tf.Mul"(%x, %ones) : (!batch, !batch) -> !batch
  %some = "tf.GreaterEqual"(%noise, %half) : (!batch, tensor<f32>) -> tensor<?x4xi1>
  %real = "tf.SelectV2"(%some, %x, %zero) : (tensor<?x4xi1>, !batch, tensor<f32>) -> !batch
  return %new, %old, %real : !batch, !batch, !batch
}

// CHECK-LABEL: func @idle
// CHECK-NEXT: return %arg0
func.func @idle(%x: !batch) -> !batch {
  "tf.NoOp"() : () -> ()
  %shape = "tf.Shape"(%x) : (!batch) -> tensor<2xi32>
  %noise = "tf.RandomUniform"(%shape) {seed = 1 : i64, seed2 = 2 : i64} : (tensor<2xi32>) -> !batch
  %stopped = "tf.StopGradient"(%x) : (!batch) -> !batch
  %both:2 = "tf.IdentityN"(%stopped, %noise) {_gradient_op_type = "Custom"} : (!batch, !batch) -> (!batch, !batch)
  return %both#0 : !batch
}

// Without --safe too.
// CHECK-LABEL: func @no_hazards
// CHECK-NEXT: "tf.Softmax"
func.func @no_hazards(%x: !batch) -> !batch {
  %0 = "tf.Softmax"(%x) : (!batch) -> !batch
  %1 = "tf.Log"(%0) : (!batch) -> !batch
  return %1 : !batch
}
