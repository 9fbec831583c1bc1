// RUN: tfx-opt %s -tf-tensor-device-copy --check-semantics | FileCheck %s

// CHECK-LABEL: func @arguments
// CHECK-NEXT: %[[MOVED:.*]]:2 = "tf.IdentityN"(%arg0, %arg1)
// CHECK-NEXT: return %arg0, %arg1, %arg2, %[[MOVED]]#0 :
func.func @arguments(%cpu: tensor<f32> {tf.device = "/device:CPU:0"}, %gpu: tensor<f32> {tf.device = "/device:GPU:0"}, %free: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
  %a = "tf.Identity"(%cpu) {device = "/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  %b = "tf.Identity"(%gpu) {device = "/device:TPU:0"} : (tensor<f32>) -> tensor<f32>
  %c = "tf.Identity"(%free) {device = "/device:GPU:0"} : (tensor<f32>) -> tensor<f32>
  %d:2 = "tf.IdentityN"(%cpu, %gpu) {device = "/device:GPU:0"} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %a, %b, %c, %d#0 : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @changes_the_type
// CHECK-NEXT: "tf.Identity"
func.func @changes_the_type(%x: tensor<f32>) -> tensor<*xf32> {
  %y = "tf.Identity"(%x) : (tensor<f32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// The first island gives a value only if %c is true, though it does not use the Switch's.
// CHECK-LABEL: func @ties_an_island_to_a_branch
// CHECK: "tf.IdentityN"
func.func @ties_an_island_to_a_branch(%x: tensor<f32>, %y: tensor<f32>, %c: tensor<i1>) -> tensor<f32> {
  %result = tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %c : tensor<f32>
    %tied, %c1 = tf_executor.island {
      %both:2 = "tf.IdentityN"(%y, %yes) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
      tf_executor.yield %both#0 : tensor<f32>
    }
    %merged, %index, %c2 = tf_executor.Merge %tied, %no : tensor<f32>
    tf_executor.fetch %merged : tensor<f32>
  }
  return %result : tensor<f32>
}
