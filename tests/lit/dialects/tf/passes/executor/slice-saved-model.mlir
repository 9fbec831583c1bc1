!var = tensor<!tf_type.resource<tensor<f32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  func.func @serve(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}, %v: !var {tf_saved_model.bound_input = @v}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]})
      attributes {tf.entry_function = {inputs = "x:0", outputs = "y:0"}, tf_saved_model.exported_names = ["serve"]} {
    %step = "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32> loc("step")
    "tf.AssignAddVariableOp"(%v, %step) : (!var, tensor<f32>) -> () loc("add")
    %read = "tf.ReadVariableOp"(%v) : (!var) -> tensor<f32> loc("read")
    "tf.AssignVariableOp"(%v, %x) : (!var, tensor<f32>) -> () loc("reset")
    %y = "tf.Neg"(%read) : (tensor<f32>) -> tensor<f32> loc("y")
    return %y : tensor<f32>
  }
}

// A read keeps the write before it, and not the one after.
// RUN: tfx-opt %s -tf-executor-slice='inputs=step outputs=read' | FileCheck %s
// RUN: tfx-opt %s -tf-dialect-to-executor-v2 -tf-executor-slice='inputs=step outputs=read' | FileCheck %s
// CHECK: @serve(%arg0: tensor<f32> {tf_saved_model.index_path = ["step"]}, %arg1: {{.*}}bound_input = @v}) -> (tensor<f32> {tf_saved_model.index_path = ["read"]})
// CHECK-SAME: inputs = "step", outputs = "read"
// CHECK-NOT: tf.Abs
// CHECK: "tf.AssignAddVariableOp"(%arg1, %arg0)
// CHECK-NEXT: "tf.ReadVariableOp"(%arg1)
// CHECK-NOT: "tf.
// CHECK: return

// With its own outputs, a signature keeps its effects.
// RUN: tfx-opt %s -tf-executor-slice=inputs=read | FileCheck %s --check-prefix=OWN
// OWN: "tf.AssignAddVariableOp"
// OWN-NEXT: "tf.AssignVariableOp"
// OWN-NEXT: "tf.Neg"(%arg0)
