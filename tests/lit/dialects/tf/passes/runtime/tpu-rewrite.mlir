// RUN: tfx-opt %s -split-input-file -tf-tpu-rewrite --check-strict | FileCheck %s
// RUN: tfx-opt %s -split-input-file -tf-tpu-rewrite=tpu-compile-metadata-debug | FileCheck %s --check-prefix=TEXT

// The program takes its callee along. That is named `main` too, so it gets another name.
// CHECK-LABEL: func.func @unknown_size
// CHECK-NEXT: %[[SHAPE:.*]] = "tf.Shape"(%arg0)
// CHECK-NEXT: %[[COMPILED:.*]]:2 = "tf_device.launch"() <{device = "/device:CPU:0"}>
// CHECK-NEXT: "tf._TPUCompileMlir"(%[[SHAPE]]){{.*}}func.func @main({{.*}}call @main_0({{.*}}func.func private @main_0(
// CHECK: "tf.TPUCompileSucceededAssert"(%[[COMPILED]]#0)
// CHECK: "tf_device.launch"() <{device = "/device:TPU:0"}>
// CHECK-NEXT: "tf.TPUExecute"(%arg0, %[[COMPILED]]#1)
// TEXT-LABEL: func.func @unknown_size
// TEXT: dtype: DT_FLOAT{{.*}}size: -1{{.*}}kind: PARAMETER{{.*}}type: MAXIMAL{{.*}}num_replicas: 1{{.*}}mlir_fingerprint:
module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0"]} {
  func.func @unknown_size(%x: tensor<?xf32>) -> tensor<?xf32> {
    %y = "tf_device.cluster_func"(%x) {func = @step, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 1, topology = "", device_assignment = [], step_marker_location = "", use_spmd_for_xla_partitioning = false, input_sharding_configuration = ["{maximal device=0}"], output_sharding_configuration = [""]} : (tensor<?xf32>) -> tensor<?xf32>
    return %y : tensor<?xf32>
  }
  func.func private @step(%x: tensor<?xf32>) -> tensor<?xf32> {
    %y = func.call @main(%x) : (tensor<?xf32>) -> tensor<?xf32>
    return %y : tensor<?xf32>
  }
  func.func private @main(%x: tensor<?xf32>) -> tensor<?xf32> {
    %y = "tf.Neg"(%x) : (tensor<?xf32>) -> tensor<?xf32>
    return %y : tensor<?xf32>
  }
}

// -----

// The status leaves the replicate, and its early user moves behind that.
// CHECK-LABEL: func.func @status_of_replicas
// CHECK-NEXT: %[[ALL:.*]]:4 = tf_device.replicate
// CHECK-SAME: TPU_REPLICATED_CORE_0 = ["/device:TPU:0", "/device:TPU:1"], TPU_REPLICATED_HOST_0 = ["/device:CPU:0", "/device:CPU:0"]
// CHECK: "tf_device.launch"() <{device = "TPU_REPLICATED_CORE_0"}>
// CHECK: %[[COPY:.*]] = "tf.Identity"(%[[ALL]]#2)
// CHECK-NEXT: return %[[ALL]]#1, %[[COPY]]
!status = tensor<!tf_type.string>
!key = tensor<3x!tf_type.string>
module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1"]} {
  func.func @status_of_replicas(%x0: tensor<f32>, %x1: tensor<f32>) -> (tensor<f32>, !status) {
    %status = "tf.TPUCompilationResult"() {_tpu_compilation_status = "step"} : () -> !status
    %copy = "tf.Identity"(%status) : (!status) -> !status
    %ys:2 = tf_device.replicate([%x0, %x1] as %x: tensor<f32>) {n = 2 : i32} {
      %y = "tf_device.cluster_func"(%x) {func = @step, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 1, topology = "", device_assignment = [], step_marker_location = "", use_spmd_for_xla_partitioning = false, input_sharding_configuration = [""], output_sharding_configuration = [""]} : (tensor<f32>) -> tensor<f32>
      tf_device.return %y : tensor<f32>
    }
    return %ys#1, %copy : tensor<f32>, !status
  }
  func.func private @step(%x: tensor<f32>) -> tensor<f32> {
    %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
}

// -----

// Tiles that do not divide the tensor are padded, and the cores take them in the sharding's order.
// CHECK-LABEL: func.func @uneven_grid
// CHECK: "tf.Pad"(%arg0, {{.*}} -> tensor<4x5xf32>
// CHECK: %[[TOP:.*]]:2 = "tf.Split"{{.*}} -> (tensor<2x3xf32>, tensor<2x3xf32>)
// CHECK: %[[BOTTOM:.*]]:2 = "tf.Split"{{.*}} -> (tensor<2x3xf32>, tensor<2x3xf32>)
// CHECK: "tf.TPUExecute"(%[[TOP]]#1, %{{[0-9]+}}#1)
// CHECK: "tf.TPUExecute"(%[[BOTTOM]]#1, %{{[0-9]+}}#2)
// CHECK: "tf.TPUExecute"(%[[BOTTOM]]#0, %arg1, %{{[0-9]+}}#3)
// CHECK: "tf.Slice"{{.*}} -> tensor<3x5xf32>
// CHECK-LABEL: func.func @pairs_of_copies
// CHECK: %[[HALVES:.*]]:2 = "tf.Split"
// CHECK: "tf.TPUExecute"(%[[HALVES]]#0, %arg1,
// CHECK: "tf.TPUExecute"(%[[HALVES]]#1, %arg1,
// CHECK: "tf.TPUExecute"(%[[HALVES]]#0, %arg1,
module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1", "/device:TPU:2", "/device:TPU:3"]} {
  func.func @uneven_grid(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    %y = "tf_device.cluster_func"(%a, %b) {func = @difference, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 4, topology = "\0A\04\02\02\01\01\10\01\18\04\22\10\00\00\00\00\01\00\00\00\00\01\00\00\01\01\00\00", device_assignment = [0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = ["{devices=[2,2]3,0,2,1}", "{maximal device=2}"], output_sharding_configuration = ["{devices=[1,4]1,3,0,2}"]} : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
  func.func @pairs_of_copies(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    %y = "tf_device.cluster_func"(%a, %b) {func = @difference, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 4, topology = "\0A\04\02\02\01\01\10\01\18\04\22\10\00\00\00\00\01\00\00\00\00\01\00\00\01\01\00\00", device_assignment = [0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = ["{devices=[2,1,2]<=[2,2]T(1,0) last_tile_dim_replicate}", ""], output_sharding_configuration = ["{devices=[1,2,2]0,1,2,3 last_tile_dims={replicated}}"]} : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
  func.func private @difference(%a: tensor<3x5xf32>, %b: tensor<3x5xf32>) -> tensor<3x5xf32> {
    %y = "tf.Sub"(%a, %b) : (tensor<3x5xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
    return %y : tensor<3x5xf32>
  }
}

// -----

// The cores take the cluster's place among the host's regions. The first logical core is the second TPU.
// CHECK-LABEL: func.func @beside_the_host
// CHECK: %[[ALL:.*]]:3 = "tf_device.parallel_execute"
// CHECK-NEXT: "tf.Abs"
// CHECK: device = "/device:TPU:1"
// CHECK: device = "/device:TPU:0"
// CHECK: "tf.Square"
// CHECK: return %[[ALL]]#0, %[[ALL]]#1, %[[ALL]]#2
// TEXT-LABEL: func.func @beside_the_host
// TEXT: computation_count: 2{{.*}}replica_device_ids: 1{{.*}}replica_device_ids: 0
module attributes {tf.versions = {producer = 1 : i32}, tf.devices = ["/device:TPU_SYSTEM:0", "/device:TPU:0", "/device:TPU:1"]} {
  func.func @beside_the_host(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
    %all:3 = "tf_device.parallel_execute"() ({
      %y = "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
      tf_device.return %y : tensor<f32>
    }, {
      %y = "tf_device.cluster_func"(%x) {func = @step, _replication_info = "step", _xla_compile_device_type = "TPU", num_cores_per_replica = 2, topology = "\0A\04\02\01\01\01\10\01\18\02\22\08\00\00\00\00\01\00\00\00", device_assignment = [1, 0, 0, 0, 0, 0, 0, 0], step_marker_location = "", use_spmd_for_xla_partitioning = true, input_sharding_configuration = [""], output_sharding_configuration = ["{maximal device=1}"]} : (tensor<f32>) -> tensor<f32>
      tf_device.return %y : tensor<f32>
    }, {
      %y = "tf.Square"(%x) : (tensor<f32>) -> tensor<f32>
      tf_device.return %y : tensor<f32>
    }) : () -> (tensor<f32>, tensor<f32>, tensor<f32>)
    return %all#0, %all#1, %all#2 : tensor<f32>, tensor<f32>, tensor<f32>
  }
  func.func private @step(%x: tensor<f32>) -> tensor<f32> {
    %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    return %y : tensor<f32>
  }
}
