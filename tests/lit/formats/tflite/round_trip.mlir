// RUN: tfx-opt %s -o %t.tflite
// RUN: tfx-opt %t.tflite | FileCheck %s
// RUN: tfx-translate -mlir-to-tflite-flatbuffer -use-buffer-offset %s | tfx-translate -tflite-flatbuffer-to-mlir | FileCheck %s

// CHECK: tfl.description = "A sample", tfl.metadata = {author = "\00\FFx"}
module attributes {tf_saved_model.semantics, tfl.description = "A sample", tfl.metadata = {author = "\00\FFx"}} {
  // CHECK-LABEL: func.func @classify(%arg0: tensor<?x2xf32> {tf_saved_model.index_path = ["features"]})
  // CHECK-SAME: {tf.entry_function = {inputs = "x:0", outputs = "y:0"}, tf_saved_model.exported_names = ["classify"]}
  // CHECK: "tfl.quantize"(%arg0) <{qtype = tensor<?x2x!quant.uniform<i8:f32, 5.000000e-01:-3>>}>
  // CHECK: "tfl.pseudo_qconst"() <{qtype = tensor<2x2x!quant.uniform<i8<-127:127>:f32:0, {2.500000e-01,1.250000e-01}>>
  // CHECK: "tfl.no_value"
  // CHECK: "tfl.fully_connected"(%0, %1, %2) <{asymmetric_quantize_inputs = false, fused_activation_function = "RELU6", keep_num_dims = true
  func.func @classify(%x: tensor<?x2xf32> {tf_saved_model.index_path = ["features"]}) -> (tensor<?x2xf32> {tf_saved_model.index_path = ["scores"]})
      attributes {tf.entry_function = {inputs = "x:0", outputs = "y:0"}, tf_saved_model.exported_names = ["classify"]} {
    %q = "tfl.quantize"(%x) {qtype = tensor<?x2x!quant.uniform<i8:f32, 0.5:-3>>} : (tensor<?x2xf32>) -> tensor<?x2x!quant.uniform<i8:f32, 0.5:-3>>
    %w = "tfl.pseudo_qconst"() {qtype = tensor<2x2x!quant.uniform<i8:f32:0, {0.25, 0.125}>>, value = dense<[[1, -127], [3, 4]]> : tensor<2x2xi8>} : () -> tensor<2x2x!quant.uniform<i8:f32:0, {0.25, 0.125}>>
    %none = "tfl.no_value"() {value} : () -> none
    %p = "tfl.fully_connected"(%q, %w, %none) {fused_activation_function = "RELU6", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<?x2x!quant.uniform<i8:f32, 0.5:-3>>, tensor<2x2x!quant.uniform<i8:f32:0, {0.25, 0.125}>>, none) -> tensor<?x2x!quant.uniform<i8:f32, 1.0>>
    %y = "tfl.dequantize"(%p) : (tensor<?x2x!quant.uniform<i8:f32, 1.0>>) -> tensor<?x2xf32>
    return %y : tensor<?x2xf32>
  }

  // CHECK-LABEL: func.func @count(
  // CHECK: "tfl.call_once"() <{session_init_function = "start"}>
  // CHECK: "tfl.var_handle"() <{container = "", shared_name = "total"}>
  func.func @count() -> (tensor<i32> {tf_saved_model.index_path = ["total"]})
      attributes {tf.entry_function = {outputs = "total:0"}, tf_saved_model.exported_names = ["count"]} {
    "tfl.call_once"() {session_init_function = "start"} : () -> ()
    %h = "tfl.var_handle"() {shared_name = "total"} : () -> tensor<!tf_type.resource>
    %v = "tfl.read_variable"(%h) : (tensor<!tf_type.resource>) -> tensor<i32>
    return %v : tensor<i32>
  }

  // CHECK-LABEL: func.func private @start(
  // CHECK: dense<7> : tensor<i32>
  func.func private @start() {
    %h = "tfl.var_handle"() {shared_name = "total"} : () -> tensor<!tf_type.resource>
    %seven = arith.constant dense<7> : tensor<i32>
    "tfl.assign_variable"(%h, %seven) : (tensor<!tf_type.resource>, tensor<i32>) -> ()
    return
  }

  // CHECK-LABEL: func.func private @constants(
  // CHECK-NEXT: dense<[-8, 7, -1]> : tensor<3xi4>
  // CHECK-NEXT: dense<["", "\FFb"]> : tensor<2x!tf_type.string>
  // CHECK-NEXT: dense<> : tensor<0x3xf32>
  // CHECK-NEXT: dense<[true, false]> : tensor<2xi1>
  // CHECK-NEXT: compressed_data = dense<[5.000000e+00, 6.000000e+00]> : tensor<2xf32>
  // CHECK-SAME: <format = SPARSE_CSR, dense_size = 0, segments = [0, 2], indices = [1, 299]>>
  func.func private @constants() -> (tensor<3xi4>, tensor<2x!tf_type.string>, tensor<0x3xf32>, tensor<2xi1>, tensor<1x300xf32>) {
    %0 = "tfl.pseudo_const"() {value = dense<[-8, 7, -1]> : tensor<3xi4>} : () -> tensor<3xi4>
    %1 = "tfl.pseudo_const"() {value = dense<["", "\FFb"]> : tensor<2x!tf_type.string>} : () -> tensor<2x!tf_type.string>
    %2 = arith.constant dense<> : tensor<0x3xf32>
    %3 = arith.constant dense<[true, false]> : tensor<2xi1>
    %4 = "tfl.pseudo_sparse_const"() {value = dense<0.0> : tensor<1x300xf32>, compressed_data = dense<[5.0, 6.0]> : tensor<2xf32>, s_param = #tfl.sparsity_parameter<traversal_order = [0, 1], block_map = [], dim_metadata = <format = DENSE, dense_size = 1, segments = [], indices = []>, <format = SPARSE_CSR, dense_size = 0, segments = [0, 2], indices = [1, 299]>>} : () -> tensor<1x300xf32>
    return %0, %1, %2, %3, %4 : tensor<3xi4>, tensor<2x!tf_type.string>, tensor<0x3xf32>, tensor<2xi1>, tensor<1x300xf32>
  }

  // CHECK-LABEL: func.func private @ordered(
  // CHECK-NEXT: %{{.*}}, %[[FIRST:.*]] = tfl.control_node controls "tfl.custom"(%arg0) <{custom_code = "Log", custom_option = #tfl<const_bytes : "0x01FF">}> {tfl.version = 2 : i32}
  // CHECK-NEXT: tfl.control_node(%[[FIRST]]) controls "tfl.mirror_pad"(%arg0, %arg1) <{mode = #tfl<mirror_pad_attr SYMMETRIC>}>
  func.func private @ordered(%x: tensor<2xf32>, %by: tensor<1x2xi32>) -> tensor<?xf32> {
    %a, %first = tfl.control_node controls "tfl.custom"(%x) {custom_code = "Log", custom_option = #tfl<const_bytes : "0x01FF">, tfl.version = 2 : i32} : (tensor<2xf32>) -> tensor<2xf32>
    %b, %second = tfl.control_node(%first) controls "tfl.mirror_pad"(%x, %by) {mode = #tfl<mirror_pad_attr SYMMETRIC>} : (tensor<2xf32>, tensor<1x2xi32>) -> tensor<?xf32>
    return %b : tensor<?xf32>
  }
}
