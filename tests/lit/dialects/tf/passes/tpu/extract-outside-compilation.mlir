// RUN: tfx-opt %s -tf-extract-outside-compilation --split-input-file --verify-diagnostics | FileCheck %s

module attributes {tf.devices = ["/job:w/device:CPU:0"]} {
  // The host follows the device round the loop and into the chosen branch.
  // CHECK-LABEL: func @case_in_loop
  // CHECK: "tf_device.launch"() <{device = "/job:w/device:CPU:0"}>
  // CHECK: "tf.WhileRegion"()
  // CHECK-NEXT: %[[GO:.*]] = "tf._XlaRecvAtHost"{{.*}} key = "while_condition_channel_1"
  // CHECK-NEXT: "tf.Yield"(%[[GO]])
  // CHECK: %[[WHICH:.*]] = "tf._XlaRecvAtHost"{{.*}} key = "host_compute_channel_2_args"
  // CHECK-NEXT: "tf.CaseRegion"(%[[WHICH]])
  // CHECK-NEXT: %[[SQUARE:.*]] = "tf._XlaRecvAtHost"{{.*}} key = "host_compute_channel_0_args"
  // CHECK-NEXT: %[[NEXT:.*]] = "tf.Lookup"(%[[SQUARE]]) :
  // CHECK-NEXT: "tf._XlaSendFromHost"(%[[NEXT]], {{.*}} key = "host_compute_channel_0_retvals"
  // CHECK: "tf_device.cluster"
  // CHECK: "tf.XlaSendToHost"(%arg1) <{key = "while_condition_channel_1"}>
  // CHECK: "tf._XlaHostComputeMlir"(%[[INDEX:arg[0-9]]]) {{.*}} send_key = "host_compute_channel_2_args"
  // CHECK-NEXT: "tf.CaseRegion"(%[[INDEX]]) <{is_stateless = false}>
  // CHECK-NEXT: "tf.Square"
  // CHECK-NEXT: %[[BACK:.*]] = "tf._XlaHostComputeMlir"
  // CHECK-NEXT: "tf.Yield"(%[[BACK]])
  func.func @case_in_loop(%start: tensor<i32>, %go: tensor<i1>) {
    "tf_device.cluster"() ({
      %end = "tf.WhileRegion"(%start) ({
      ^bb0(%i: tensor<i32>):
        "tf.Yield"(%go) : (tensor<i1>) -> ()
      }, {
      ^bb0(%i: tensor<i32>):
        %next = "tf.CaseRegion"(%i) ({
          %square = "tf.Square"(%i) : (tensor<i32>) -> tensor<i32>
          %found = "tf.Lookup"(%square) {_xla_outside_compilation = "0"} : (tensor<i32>) -> tensor<i32>
          "tf.Yield"(%found) : (tensor<i32>) -> ()
        }) {is_stateless = true} : (tensor<i32>) -> tensor<i32>
        "tf.Yield"(%next) : (tensor<i32>) -> ()
      }) {is_stateless = true} : (tensor<i32>) -> tensor<i32>
      tf_device.return
    }) : () -> ()
    return
  }

  // Both ops go in one exchange, with a function that gives the shape. The text never visits the device.
  // CHECK-LABEL: func @dynamic_shapes
  // CHECK: %[[ALL:.*]]:2 = "tf_device.parallel_execute"
  // CHECK: "tf._XlaHostComputeMlir"(%arg0) <{host_mlir_module = "{{.*}}@host_func(%arg0: tensor<f32>{{.*}}tf.Find{{.*}}tf.Sort
  // CHECK-NOT: _XlaHostComputeMlir
  // CHECK: return %[[ALL]]#1, %[[ALL]]#0
  func.func @dynamic_shapes(%x: tensor<f32>) -> (tensor<?xf32>, tensor<!tf_type.string>) {
    %results:2 = "tf_device.cluster"() ({
      %found = "tf.Find"(%x) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<?xf32>
      %sorted = "tf.Sort"(%found) {_xla_outside_compilation = "0"} : (tensor<?xf32>) -> tensor<?xf32>
      %negated = "tf.Neg"(%sorted) : (tensor<?xf32>) -> tensor<?xf32>
      %text = "tf.Describe"(%x) {_xla_outside_compilation = "0"} : (tensor<f32>) -> tensor<!tf_type.string>
      tf_device.return %negated, %text : tensor<?xf32>, tensor<!tf_type.string>
    }) : () -> (tensor<?xf32>, tensor<!tf_type.string>)
    return %results#0, %results#1 : tensor<?xf32>, tensor<!tf_type.string>
  }

  // CHECK-LABEL: func @a_shard_for_each_host
  // CHECK: device = "TPU_REPLICATED_HOST_0"
  // CHECK: "tf.Lookup"
  // CHECK: device = "TPU_REPLICATED_HOST_1"
  // CHECK: "tf.Lookup"
  // CHECK: "tf.XlaSpmdFullToShardShape"({{.*}}manual_sharding = "rows"{{.*}} -> tensor<3xf32>
  // CHECK-NEXT: "tf._XlaHostComputeMlir"{{.*}}manual_sharding = true
  // CHECK-NEXT: "tf.XlaSpmdShardToFullShape"{{.*}} -> tensor<6xf32>
  func.func @a_shard_for_each_host() {
    tf_device.replicate {n = 2 : i32} {
      "tf_device.cluster"() ({
        %keys = "tf.Keys"() {_XlaSharding = "rows"} : () -> tensor<6xf32>
        %found = "tf.Lookup"(%keys) {_xla_outside_compilation = "0", _xla_map_outside_compilation} : (tensor<6xf32>) -> tensor<6xf32>
        "tf.Use"(%found) : (tensor<6xf32>) -> ()
        tf_device.return
      }) {num_cores_per_replica = 2} : () -> ()
    }
    return
  }
}

// -----

module attributes {tf.devices = ["/job:w/device:CPU:0"]} {
  func.func @text_for_the_device() {
    "tf_device.cluster"() ({
      %text = "tf.Describe"() {_xla_outside_compilation = "0"} : () -> tensor<!tf_type.string>
      // expected-error@+1 {{cannot be sent from the host}}
      "tf.Use"(%text) : (tensor<!tf_type.string>) -> ()
      tf_device.return
    }) : () -> ()
    return
  }
}

// -----

func.func @no_devices() {
  // expected-error@+1 {{there is no CPU:0 device}}
  "tf_device.cluster"() ({
    "tf.Record"() {_xla_outside_compilation = "0"} : () -> ()
    tf_device.return
  }) : () -> ()
  return
}
