// RUN: tfx-opt %s -tf-saved-model-optimize-global-tensors -tf-saved-model-freeze-global-tensors=allow-mutable-tensors=true | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!data = tensor<!tf_type.variant>
module attributes {tf_saved_model.semantics} {
  // CHECK-NOT: sym_name = "scale"
  // CHECK: is_mutable, sym_name = "seen"
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "scale", type = tensor<f32>, value = dense<3.0> : tensor<f32>} : () -> ()
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "seen", type = tensor<f32>, value = dense<0.0> : tensor<f32>} : () -> ()
  "tf_saved_model.session_initializer"() {initializers = [@start]} : () -> ()

  // CHECK: func @start(%arg0: {{[^%]*}}@seen})
  // CHECK-NEXT: %[[THREE:.*]] = "tf.Const"() <{value = dense<3.000000e+00>
  // CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[THREE]])
  func.func @start(%scale: !var {tf_saved_model.bound_input = @scale}, %seen: !var {tf_saved_model.bound_input = @seen})
      attributes {tf_saved_model.exported_names = ["start"], tf_saved_model.initializer_type = "init_op"} {
    %0 = "tf.ReadVariableOp"(%scale) : (!var) -> tensor<f32>
    "tf.AssignVariableOp"(%seen, %0) : (!var, tensor<f32>) -> ()
    return
  }

  // CHECK: func @fold
  // CHECK: %[[SCALE:.*]] = "tf.Const"() <{value = dense<3.000000e+00>
  // CHECK-NEXT: "tf.ReduceDataset"(%arg0, %arg1, %[[SCALE]], %arg2) <{Targuments = [f32, !tf_type.resource
  func.func @fold(%data: !data {tf_saved_model.index_path = [0]}, %x: tensor<f32> {tf_saved_model.index_path = [1]},
                  %scale: !var {tf_saved_model.bound_input = @scale}, %seen: !var {tf_saved_model.bound_input = @seen})
      -> (tensor<f32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["fold"]} {
    %y = "tf.ReduceDataset"(%data, %x, %scale, %seen) {Targuments = [!tf_type.resource, !tf_type.resource], Tstate = [f32], f = @step, output_shapes = [#tf_type.shape<>], output_types = [f32]} : (!data, tensor<f32>, !var, !var) -> tensor<f32>
    return %y : tensor<f32>
  }

  // CHECK: func private @step(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<f32>, %arg3: tensor<!tf_type.resource
  // CHECK-NEXT: "tf.AssignAddVariableOp"(%arg3, %arg1)
  // CHECK-NEXT: "tf.Mul"(%arg0, %arg2)
  func.func private @step(%state: tensor<f32>, %item: tensor<f32>, %scale: !var, %seen: !var) -> tensor<f32> {
    "tf.AssignAddVariableOp"(%seen, %item) : (!var, tensor<f32>) -> ()
    %0 = "tf.ReadVariableOp"(%scale) : (!var) -> tensor<f32>
    %1 = "tf.Mul"(%state, %0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    return %1 : tensor<f32>
  }
}
