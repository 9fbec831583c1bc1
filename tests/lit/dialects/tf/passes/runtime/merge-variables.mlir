// RUN: tfx-opt %s -tf-tpu-merge-variables-with-execute --check-strict | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>

// CHECK-LABEL: func.func @in_place(
// CHECK-NOT: ReadVariableOp
// CHECK: "tf.TPUExecuteAndUpdateVariables"(%arg0, {{.*}}reads_indices = [0], device_var_updates_indices = [0]
// CHECK-NOT: AssignVariableOp
func.func @in_place(%w: !var {tf.device = "/device:TPU:0"}) {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %x = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  %y = "tf_device.launch"() ({
    %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
    tf_device.return %out : tensor<f32>
  }) {device = "/device:TPU:0"} : () -> tensor<f32>
  "tf.AssignVariableOp"(%w, %y) : (!var, tensor<f32>) -> ()
  return
}

// CHECK-LABEL: func.func @on_the_host(
// CHECK: "tf.TPUExecute"(
func.func @on_the_host(%w: !var {tf.device = "/device:CPU:0"}) {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %x = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  %y = "tf_device.launch"() ({
    %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
    tf_device.return %out : tensor<f32>
  }) {device = "/device:TPU:0"} : () -> tensor<f32>
  "tf.AssignVariableOp"(%w, %y) : (!var, tensor<f32>) -> ()
  return
}

// The write goes through another handle.
// CHECK-LABEL: func.func @stale_read(
// CHECK: "tf.TPUExecute"(
func.func @stale_read(%w: !var {tf.device = "/device:TPU:0"}, %new: tensor<f32>) -> tensor<f32> {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %alias = "tf.Identity"(%w) : (!var) -> !var
  %x = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  "tf.AssignVariableOp"(%alias, %new) : (!var, tensor<f32>) -> ()
  %y = "tf_device.launch"() ({
    %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
    tf_device.return %out : tensor<f32>
  }) {device = "/device:TPU:0"} : () -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: func.func @old_value_read_afterwards(
// CHECK: device_var_updates_indices = [-1]
// CHECK: "tf.ReadVariableOp"
// CHECK-NEXT: "tf.AssignVariableOp"
func.func @old_value_read_afterwards(%w: !var {tf.device = "/device:TPU:0"}) -> tensor<f32> {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %x = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  %y = "tf_device.launch"() ({
    %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
    tf_device.return %out : tensor<f32>
  }) {device = "/device:TPU:0"} : () -> tensor<f32>
  %old = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  "tf.AssignVariableOp"(%w, %y) : (!var, tensor<f32>) -> ()
  return %old : tensor<f32>
}

// An update in place would race with the host.
// CHECK-LABEL: func.func @read_beside_the_program(
// CHECK: "tf.TPUExecute"(
func.func @read_beside_the_program(%w: !var {tf.device = "/device:TPU:0"}) -> tensor<f32> {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %x = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  %both:2 = "tf_device.parallel_execute"() ({
    %old = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
    tf_device.return %old : tensor<f32>
  }, {
    %y = "tf_device.launch"() ({
      %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
      tf_device.return %out : tensor<f32>
    }) {device = "/device:TPU:0"} : () -> tensor<f32>
    tf_device.return %y : tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>)
  "tf.AssignVariableOp"(%w, %both#1) : (!var, tensor<f32>) -> ()
  return %both#0 : tensor<f32>
}

// CHECK-LABEL: func.func @other_work_beside_the_program(
// CHECK: %[[HOST:.*]] = "tf_device.parallel_execute"
// CHECK: device_var_updates_indices = [0]
// CHECK: return %[[HOST]] :
func.func @other_work_beside_the_program(%w: !var {tf.device = "/device:TPU:0"}) -> tensor<f32> {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %x = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  %both:2 = "tf_device.parallel_execute"() ({
    %y = "tf_device.launch"() ({
      %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
      tf_device.return %out : tensor<f32>
    }) {device = "/device:TPU:0"} : () -> tensor<f32>
    tf_device.return %y : tensor<f32>
  }, {
    %size = "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
    tf_device.return %size : tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>)
  "tf.AssignVariableOp"(%w, %both#0) : (!var, tensor<f32>) -> ()
  return %both#1 : tensor<f32>
}

// CHECK-LABEL: func.func @read_outside_a_branch(
// CHECK: "tf.TPUExecute"(
func.func @read_outside_a_branch(%w: !var {tf.device = "/device:TPU:0"}, %new: tensor<f32>, %flag: tensor<i1>) {
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %x = "tf.ReadVariableOp"(%w) : (!var) -> tensor<f32>
  "tf.IfRegion"(%flag) ({
    "tf.AssignVariableOp"(%w, %new) : (!var, tensor<f32>) -> ()
    %y = "tf_device.launch"() ({
      %out = "tf.TPUExecute"(%x, %compiled#1) : (tensor<f32>, !key) -> tensor<f32>
      tf_device.return %out : tensor<f32>
    }) {device = "/device:TPU:0"} : () -> tensor<f32>
    "tf.AssignVariableOp"(%w, %y) : (!var, tensor<f32>) -> ()
    "tf.Yield"() : () -> ()
  }, {
    "tf.Yield"() : () -> ()
  }) {is_stateless = false} : (tensor<i1>) -> ()
  return
}
