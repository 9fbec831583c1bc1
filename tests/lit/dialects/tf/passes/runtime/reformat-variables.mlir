// RUN: tfx-opt %s -tf-tpu-variable-runtime-reformatting --check-strict | FileCheck %s

!var = tensor<!tf_type.resource<tensor<f32>>>
!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>

// The metadata allows sharding, and the two states are different variables.
// CHECK-LABEL: func.func @mirrored(
// CHECK: metadata = "\0A\04\08\010\02 \01"
// CHECK: %[[STATE0:.*]] = "tf.VarHandleOp"() <{container = "", shared_name = "VariablesFormatState0_0"}> {device = "/device:TPU:0"}
// CHECK: %[[STATE1:.*]] = "tf.VarHandleOp"() <{container = "", shared_name = "VariablesFormatState0_1"}> {device = "/device:TPU:1"}
// CHECK: "tf.TPUReshardVariables"
// CHECK: "tf.TPUExecuteAndUpdateVariables"
// CHECK: %[[USUAL:.*]] = "tf.Const"() <{value = dense<""> :
// CHECK-NEXT: tf_device.replicate([%arg0, %arg1] as %[[W:[a-z0-9]+]]: {{.*}}, [%[[STATE0]], %[[STATE1]]] as %[[STATE:[a-z0-9]+]]:
// CHECK: "tf.TPUReshardVariables"(%[[W]], %[[USUAL]], %[[STATE]])
func.func @mirrored(%w0: !var, %w1: !var) {
  %steps = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %end = "tf.WhileRegion"(%steps) ({
  ^bb0(%left: tensor<i32>):
    %more = "tf.GreaterEqual"(%left, %one) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%left: tensor<i32>):
    tf_device.replicate([%w0, %w1] as %w: !var) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:0", "/device:TPU:1"]}, _mirrored_variable_indices = [0]} {
      "tf_device.launch"() ({
        "tf.TPUExecuteAndUpdateVariables"(%w, %compiled#1) {device_var_reads_indices = [0], device_var_updates_indices = [0]} : (!var, !key) -> ()
        tf_device.return
      }) {device = "TPU_REPLICATED_CORE_0"} : () -> ()
    }
    %next = "tf.Sub"(%left, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    "tf.Yield"(%next) : (tensor<i32>) -> ()
  }) {is_stateless = false} : (tensor<i32>) -> tensor<i32>
  return
}

// CHECK-LABEL: func.func @not_mirrored(
// CHECK-NOT: TPUReshardVariables
func.func @not_mirrored(%w0: !var, %w1: !var) {
  %steps = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %end = "tf.WhileRegion"(%steps) ({
  ^bb0(%left: tensor<i32>):
    %more = "tf.GreaterEqual"(%left, %one) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%left: tensor<i32>):
    tf_device.replicate([%w0, %w1] as %w: !var) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:0", "/device:TPU:1"]}, _mirrored_variable_indices = []} {
      "tf_device.launch"() ({
        "tf.TPUExecuteAndUpdateVariables"(%w, %compiled#1) {device_var_reads_indices = [0], device_var_updates_indices = [0]} : (!var, !key) -> ()
        tf_device.return
      }) {device = "TPU_REPLICATED_CORE_0"} : () -> ()
    }
    %next = "tf.Sub"(%left, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    "tf.Yield"(%next) : (tensor<i32>) -> ()
  }) {is_stateless = false} : (tensor<i32>) -> tensor<i32>
  return
}

// The host would see the variable in the TPU's format.
// CHECK-LABEL: func.func @also_read_by_the_host(
// CHECK-NOT: TPUReshardVariables
func.func @also_read_by_the_host(%w0: !var, %w1: !var, %log: !var) {
  %steps = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %compiled:2 = "tf_device.launch"() ({
    %compiled_status, %compiled_key = "tf._TPUCompileMlir"() {metadata = "\0A\02\08\01 \01", mlir_module = "func.func @main(%x: tensor<f32>) -> tensor<f32> { %y = \22tf.Neg\22(%x) : (tensor<f32>) -> tensor<f32> return %y : tensor<f32> }"} : () -> (!status, !key)
    tf_device.return %compiled_status, %compiled_key : !status, !key
  }) {device = "/device:CPU:0"} : () -> (!status, !key)
  %end = "tf.WhileRegion"(%steps) ({
  ^bb0(%left: tensor<i32>):
    %more = "tf.GreaterEqual"(%left, %one) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tf.Yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%left: tensor<i32>):
    tf_device.replicate([%w0, %w1] as %w: !var) {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:0", "/device:TPU:1"]}, _mirrored_variable_indices = [0]} {
      "tf_device.launch"() ({
        "tf.TPUExecuteAndUpdateVariables"(%w, %compiled#1) {device_var_reads_indices = [0], device_var_updates_indices = [0]} : (!var, !key) -> ()
        tf_device.return
      }) {device = "TPU_REPLICATED_CORE_0"} : () -> ()
    }
    %seen = "tf.ReadVariableOp"(%w1) : (!var) -> tensor<f32>
    "tf.AssignVariableOp"(%log, %seen) : (!var, tensor<f32>) -> ()
    %next = "tf.Sub"(%left, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    "tf.Yield"(%next) : (tensor<i32>) -> ()
  }) {is_stateless = false} : (tensor<i32>) -> tensor<i32>
  return
}
