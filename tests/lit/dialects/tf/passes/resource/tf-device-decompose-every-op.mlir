// RUN: tfx-opt %s -tf-device-decompose-resource-ops=every-op=true --check-semantics | FileCheck %s

// CHECK-LABEL: func @adadelta(
// CHECK-NOT: tf.Resource
// CHECK-COUNT-3: "tf.AssignVariableOp"
func.func @adadelta(%var: tensor<!tf_type.resource<tensor<3x2xf32>>>, %accum: tensor<!tf_type.resource<tensor<3x2xf32>>>, %update: tensor<!tf_type.resource<tensor<3x2xf32>>>, %grad: tensor<3x2xf32>) {
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %rho = "tf.Const"() {value = dense<0.3> : tensor<f32>} : () -> tensor<f32>
  %epsilon = "tf.Const"() {value = dense<0.4> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyAdadelta"(%var, %accum, %update, %lr, %rho, %epsilon, %grad) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3x2xf32>) -> ()
  return
}

// CHECK-LABEL: func @ada_max(
// CHECK-NOT: tf.Resource
// CHECK-COUNT-3: "tf.AssignVariableOp"
func.func @ada_max(%var: tensor<!tf_type.resource<tensor<3x2xf32>>>, %m: tensor<!tf_type.resource<tensor<3x2xf32>>>, %v: tensor<!tf_type.resource<tensor<3x2xf32>>>, %grad: tensor<3x2xf32>) {
  %power = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %lr = "tf.Const"() {value = dense<0.3> : tensor<f32>} : () -> tensor<f32>
  %beta1 = "tf.Const"() {value = dense<0.4> : tensor<f32>} : () -> tensor<f32>
  %beta2 = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %epsilon = "tf.Const"() {value = dense<0.6> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyAdaMax"(%var, %m, %v, %power, %lr, %beta1, %beta2, %epsilon, %grad) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3x2xf32>) -> ()
  return
}

// CHECK-LABEL: func @adam_with_amsgrad(
// CHECK-NOT: tf.Resource
// CHECK-COUNT-4: "tf.AssignVariableOp"
func.func @adam_with_amsgrad(%var: tensor<!tf_type.resource<tensor<3x2xf32>>>, %m: tensor<!tf_type.resource<tensor<3x2xf32>>>, %v: tensor<!tf_type.resource<tensor<3x2xf32>>>, %vhat: tensor<!tf_type.resource<tensor<3x2xf32>>>, %grad: tensor<3x2xf32>) {
  %power1 = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %power2 = "tf.Const"() {value = dense<0.3> : tensor<f32>} : () -> tensor<f32>
  %lr = "tf.Const"() {value = dense<0.4> : tensor<f32>} : () -> tensor<f32>
  %beta1 = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %beta2 = "tf.Const"() {value = dense<0.6> : tensor<f32>} : () -> tensor<f32>
  %epsilon = "tf.Const"() {value = dense<0.7> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyAdamWithAmsgrad"(%var, %m, %v, %vhat, %power1, %power2, %lr, %beta1, %beta2, %epsilon, %grad) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3x2xf32>) -> ()
  return
}

// CHECK-LABEL: func @add_sign(
// CHECK-NOT: tf.Resource
// CHECK-COUNT-2: "tf.AssignVariableOp"
func.func @add_sign(%var: tensor<!tf_type.resource<tensor<3x2xf32>>>, %m: tensor<!tf_type.resource<tensor<3x2xf32>>>, %grad: tensor<3x2xf32>) {
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %alpha = "tf.Const"() {value = dense<0.3> : tensor<f32>} : () -> tensor<f32>
  %decay = "tf.Const"() {value = dense<0.4> : tensor<f32>} : () -> tensor<f32>
  %beta = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyAddSign"(%var, %m, %lr, %alpha, %decay, %beta, %grad) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3x2xf32>) -> ()
  return
}

// CHECK-LABEL: func @power_sign(
// CHECK-NOT: tf.Resource
// CHECK-COUNT-2: "tf.AssignVariableOp"
func.func @power_sign(%var: tensor<!tf_type.resource<tensor<3x2xf32>>>, %m: tensor<!tf_type.resource<tensor<3x2xf32>>>, %grad: tensor<3x2xf32>) {
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %base = "tf.Const"() {value = dense<0.3> : tensor<f32>} : () -> tensor<f32>
  %decay = "tf.Const"() {value = dense<0.4> : tensor<f32>} : () -> tensor<f32>
  %beta = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyPowerSign"(%var, %m, %lr, %base, %decay, %beta, %grad) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3x2xf32>) -> ()
  return
}

// CHECK-LABEL: func @proximal_gradient_descent(
// CHECK-NOT: tf.Resource
// CHECK-COUNT-1: "tf.AssignVariableOp"
func.func @proximal_gradient_descent(%var: tensor<!tf_type.resource<tensor<3x2xf32>>>, %grad: tensor<3x2xf32>) {
  %alpha = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %l1 = "tf.Const"() {value = dense<0.3> : tensor<f32>} : () -> tensor<f32>
  %l2 = "tf.Const"() {value = dense<0.4> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyProximalGradientDescent"(%var, %alpha, %l1, %l2, %grad) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3x2xf32>) -> ()
  return
}

// CHECK-LABEL: func @parts(
// CHECK: "tf.TensorScatterSub"
// CHECK: "tf.UnsortedSegmentProd"
// CHECK: "tf.TensorScatterMax"
// CHECK: "tf.TensorStridedSliceUpdate"
// CHECK: "tf.GatherNd"
func.func @parts(%var: tensor<!tf_type.resource<tensor<3x2xf32>>>, %x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %rows = "tf.Const"() {value = dense<2> : tensor<2xi32>} : () -> tensor<2xi32>
  %places = "tf.Const"() {value = dense<[[2], [0]]> : tensor<2x1xi32>} : () -> tensor<2x1xi32>
  %one = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  "tf.ResourceScatterSub"(%var, %rows, %x) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<2xi32>, tensor<2x2xf32>) -> ()
  "tf.ResourceScatterMul"(%var, %rows, %x) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<2xi32>, tensor<2x2xf32>) -> ()
  "tf.ResourceScatterNdMax"(%var, %places, %x) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<2x1xi32>, tensor<2x2xf32>) -> ()
  %0 = "tf.ReadVariableOp"(%var) : (tensor<!tf_type.resource<tensor<3x2xf32>>>) -> tensor<3x2xf32>
  "tf.ResourceStridedSliceAssign"(%var, %one, %one, %one, %x) {end_mask = 1 : i64} : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<2x2xf32>) -> ()
  %1 = "tf.ResourceGatherNd"(%var, %places) : (tensor<!tf_type.resource<tensor<3x2xf32>>>, tensor<2x1xi32>) -> tensor<2x2xf32>
  %2 = "tf.GatherNd"(%0, %places) : (tensor<3x2xf32>, tensor<2x1xi32>) -> tensor<2x2xf32>
  %3 = "tf.AddV2"(%1, %2) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}
