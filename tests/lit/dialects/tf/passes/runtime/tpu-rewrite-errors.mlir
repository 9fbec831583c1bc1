// RUN: tfx-opt %s -split-input-file -tf-tpu-rewrite -verify-diagnostics

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1"]} {
  func.func @main(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    // expected-error @below {{for its 0-th input: it must give each part to its own logical device, of 2, but lists [5]}}
    %y = "tf_device.cluster_func"(%a, %b) {func = @difference, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, topology = "\0A\04\02\01\01\01\10\01\18\02\22\08\00\00\00\00\01\00\00\00", device_assignment = [1, 0, 0, 0, 0, 0, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = ["{maximal device=5}", ""], output_sharding_configuration = [""]} : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
  func.func private @difference(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    %y = "tf.Sub"(%a, %b) : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1"]} {
  func.func @main(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    // expected-error @below {{for its 0-th output: it must give each part to its own logical device, of 2, but lists [1, 1]}}
    %y = "tf_device.cluster_func"(%a, %b) {func = @difference, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, topology = "\0A\04\02\01\01\01\10\01\18\02\22\08\00\00\00\00\01\00\00\00", device_assignment = [1, 0, 0, 0, 0, 0, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = ["", ""], output_sharding_configuration = ["{devices=[2,1]1,1}"]} : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
  func.func private @difference(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    %y = "tf.Sub"(%a, %b) : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1"]} {
  func.func @main(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    // expected-error @below {{cuts an axis which its 1-th input}}
    %y = "tf_device.cluster_func"(%a, %b) {func = @difference, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, topology = "\0A\04\02\01\01\01\10\01\18\02\22\08\00\00\00\00\01\00\00\00", device_assignment = [1, 0, 0, 0, 0, 0, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = ["", "{devices=[1,1,2]0,1}"], output_sharding_configuration = [""]} : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
  func.func private @difference(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    %y = "tf.Sub"(%a, %b) : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1"]} {
  func.func @main(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    // expected-error @below {{unsupported input sharding type MANUAL}}
    %y = "tf_device.cluster_func"(%a, %b) {func = @difference, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, topology = "\0A\04\02\01\01\01\10\01\18\02\22\08\00\00\00\00\01\00\00\00", device_assignment = [1, 0, 0, 0, 0, 0, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = ["{manual}", ""], output_sharding_configuration = [""]} : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
  func.func private @difference(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    %y = "tf.Sub"(%a, %b) : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1"]} {
  func.func @main(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    // expected-error @below {{Product of tile sharding splits(4) must be equal to number of logical devices : 2}}
    %y = "tf_device.cluster_func"(%a, %b) {func = @difference, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, topology = "\0A\04\02\01\01\01\10\01\18\02\22\08\00\00\00\00\01\00\00\00", device_assignment = [1, 0, 0, 0, 0, 0, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = ["{devices=[2,2]0,1,2,3}", ""], output_sharding_configuration = [""]} : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
  func.func private @difference(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    %y = "tf.Sub"(%a, %b) : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
}

// -----

module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1"]} {
  func.func @main(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    // expected-error @below {{bad 'tpu_compile_options_proto' attribute}}
    %y = "tf_device.cluster_func"(%a, %b) {func = @difference, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, topology = "\0A\04\02\01\01\01\10\01\18\02\22\08\00\00\00\00\01\00\00\00", device_assignment = [1, 0, 0, 0, 0, 0, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = ["", ""], output_sharding_configuration = [""], tpu_compile_options_proto = "\FF"} : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
  func.func private @difference(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    %y = "tf.Sub"(%a, %b) : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
}

// -----

!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>
module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0"]} {
  func.func @main(%x: tensor<f32>) -> tensor<f32> {
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "step"} : () -> !status
    // expected-error @below {{needs the status of a TPU compilation that has not happened yet}}
    "tf.PrintV2"(%status) : (!status) -> ()
    %y = "tf_device.cluster_func"(%x) {func = @step, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 1, topology = "", device_assignment = [], step_marker_location = "", use_spmd_for_xla_partitioning = false, input_sharding_configuration = [""], output_sharding_configuration = [""]} : (tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
  func.func private @step(%x: tensor<f32>) -> tensor<f32> {
    %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
}

// -----

!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>
func.func @main() -> !status {
  // expected-error @below {{names no TPU computation of this function}}
  %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "other"} : () -> !status
  return %status : !status
}
