// RUN: tfx-opt %s -tf-annotate-parameter-replication -tf-tpu-annotate-dynamic-shape-inputs | FileCheck %s

!ids = tensor<64xi32>
!var = tensor<!tf_type.resource<tensor<64xi32>>>

// CHECK-NOT: TPUAnnotateTensorsWithDynamicShape
// CHECK: _dynamic_arg_index = [3 : i32]
func.func @main(%mirror: !var, %own0: !var, %own1: !var, %shared: !ids) {
  tf_device.replicate([%own0, %own1] as %own: !var, %mirror as %same: !var) {n = 2 : i32, _mirrored_variable_indices = [1]} {
    %a = "tf.ReadVariableOp"(%own) : (!var) -> !ids
    %b = "tf.ReadVariableOp"(%same) : (!var) -> !ids
    %ragged = "tf_device.launch"() ({
      %marked = "tf.TPUAnnotateTensorsWithDynamicShape"(%a) : (!ids) -> !ids
      tf_device.return %marked : !ids
    }) {device = "TPU_REPLICATED_HOST_0"} : () -> !ids
    "tf_device.cluster_func"(%a, %b, %shared, %ragged) {func = @step, _replication_info = "step"} : (!ids, !ids, !ids, !ids) -> ()
  }
  return
}

// CHECK: func private @step(%arg0: tensor<64xi32>,
// CHECK-SAME: %arg1: tensor<64xi32> {mhlo.is_same_data_across_replicas = true},
// CHECK-SAME: %arg2: tensor<64xi32> {mhlo.is_same_data_across_replicas = true},
// CHECK-SAME: %arg3: tensor<?xi32, #mhlo.type_extensions<bounds = [64]>>)
func.func private @step(%a: !ids, %b: !ids, %c: !ids, %d: !ids) {
  return
}
