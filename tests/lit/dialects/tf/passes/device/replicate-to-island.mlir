// RUN: tfx-opt %s -tf-replicate-to-island --split-input-file --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,WHOLE
// RUN: tfx-opt %s -tf-replicate-to-island=legacy-graph-export=false --split-input-file --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,SPLIT

// CHECK-LABEL: func @own_inputs_and_devices
// CHECK: "tf.Const"() <{value = dense<5> : tensor<i64>}>
// SPLIT-SAME: _parallel_execution_ids = "r0:0"
// CHECK: device = "/device:TPU:5"
// CHECK-NEXT: "tf.Step"(%arg0, %arg2,
// CHECK: "tf.Const"() <{value = dense<7> : tensor<i64>}>
// SPLIT-SAME: _parallel_execution_ids = "r0:1"
// CHECK: device = "/device:TPU:7"
// CHECK-NEXT: "tf.Step"(%arg1, %arg2,
// WHOLE: tf_executor.fetch %outputs, %control_1 :
// SPLIT: tf_executor.fetch %outputs_0 :
func.func @own_inputs_and_devices(%a: tensor<f32>, %b: tensor<f32>, %shared: tensor<f32>) -> tensor<f32> {
  %first = tf_executor.graph {
    %node:3 = tf_executor.island {
      %each:2 = tf_device.replicate([%a, %b] as %x: tensor<f32>, %shared as %w: tensor<f32>)
          {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/device:TPU:5", "/device:TPU:7"]}} {
        %ordinal = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 0} : () -> tensor<i64>
        %y = "tf_device.launch"() ({
          %step = "tf.Step"(%x, %w, %ordinal) : (tensor<f32>, tensor<f32>, tensor<i64>) -> tensor<f32>
          tf_device.return %step : tensor<f32>
        }) {device = "TPU_REPLICATED_CORE_0"} : () -> tensor<f32>
        tf_device.return %y : tensor<f32>
      }
      tf_executor.yield %each#0, %each#1 : tensor<f32>, tensor<f32>
    }
    tf_executor.fetch %node#0 : tensor<f32>
  }
  return %first : tensor<f32>
}

// -----

func.func @device_with_no_number() {
  tf_executor.graph {
    %node = tf_executor.island {
      tf_device.replicate {n = 2 : i32, devices = {TPU_REPLICATED_CORE_0 = ["/job:a", "/job:b"]}} {
        // expected-error@+1 {{device '/job:a' has no id}}
        %ordinal = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 0} : () -> tensor<i64>
      }
    }
  }
  return
}
