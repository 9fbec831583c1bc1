// RUN: tfx-opt %s -split-input-file -cluster-tf-ops-by-host --check-semantics | FileCheck %s
// RUN: tfx-opt %s -split-input-file -cluster-tf-ops-by-host -cluster-tf-ops-by-host | FileCheck %s

// CHECK-LABEL: func @interleaved(
// CHECK-NEXT: %[[TWO:.*]] = tf_device.remote_run "/job:worker/task:2" @interleaved__job_worker_task_2(%arg1)
// CHECK-NEXT: "tf.Exp"
// CHECK-NEXT: %[[ONE:.*]] = tf_device.remote_run "/job:worker/task:1" @interleaved__job_worker_task_1(%arg0)
// CHECK-NEXT: return %[[ONE]], %{{.*}} :
// CHECK: func @interleaved__job_worker_task_1(%arg0: tensor<f32> {tf.device = "/job:worker/task:1/device:CPU:0"}) -> (tensor<f32> {tf.device = "/job:worker/task:1/device:CPU:0"}) attributes {host = "/job:worker/task:1"}
// CHECK-NEXT: "tf.Sin"
// CHECK-NEXT: "tf.Cos"
func.func @interleaved(%x: tensor<f32> {tf.device = "/job:worker/task:1/device:CPU:0"}, %y: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %a = "tf.Sin"(%x) {device = "/job:worker/task:1/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  %b = "tf.Neg"(%y) {device = "/job:worker/task:2/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  %c = "tf.Exp"(%b) {device = "/job:localhost/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  %d = "tf.Cos"(%a) {device = "/job:worker/task:1/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
  return %d, %c : tensor<f32>, tensor<f32>
}

// -----

// The local read must see the first assignment and not the second.
// CHECK-LABEL: func @read_between_writes(
// CHECK-NEXT: tf_device.remote_run {{.*}}task_1(%arg0, %arg1)
// CHECK-NEXT: "tf.ReadVariableOp"
// CHECK-NEXT: tf_device.remote_run {{.*}}task_1_0(%arg0, %arg2)
func.func @read_between_writes(%v: tensor<!tf_type.resource<tensor<f32>>>, %x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  "tf.AssignVariableOp"(%v, %x) {device = "/job:worker/task:1/device:CPU:0"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %read = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  "tf.AssignVariableOp"(%v, %y) {device = "/job:worker/task:1/device:CPU:0"} : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return %read : tensor<f32>
}

// -----

// CHECK-LABEL: func @serve(
// CHECK: func private @serve__job_worker_task_1
module attributes {tf_saved_model.semantics} {
  func.func @serve(%x: tensor<f32> {tf_saved_model.index_path = ["x"]}) -> (tensor<f32> {tf_saved_model.index_path = ["y"]})
      attributes {tf_saved_model.exported_names = ["serve"]} {
    %y = "tf.Sin"(%x) {device = "/job:worker/task:1/device:CPU:0"} : (tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
}
