// RUN: tfx-opt %s -tfl-quantize-variables | FileCheck %s

!f = tensor<2xf32>
!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
!handle = tensor<!tf_type.resource>

// CHECK-LABEL: @read
// CHECK: "tfl.read_variable"{{.*}} -> tensor<2x!quant.uniform<i8:f32, 5.000000e-01>>
func.func @read() -> !q {
  %handle = "tfl.var_handle"() {shared_name = "state"} : () -> !handle
  %0 = "tfl.read_variable"(%handle) : (!handle) -> !f
  %1 = "tfl.quantize"(%0) {qtype = !q} : (!f) -> !q
  return %1 : !q
}

// CHECK-LABEL: @assign_elsewhere
// CHECK: %[[STORED:.*]] = "tfl.quantize"(%arg0) <{qtype = tensor<2x!quant.uniform<i8:f32, 5.000000e-01>>}>
// CHECK-NEXT: "tfl.assign_variable"(%{{.*}}, %[[STORED]])
func.func @assign_elsewhere(%x: !f) {
  %handle = "tfl.var_handle"() {shared_name = "state"} : () -> !handle
  "tfl.assign_variable"(%handle, %x) : (!handle, !f) -> ()
  return
}

// CHECK-LABEL: @handle_escapes
// CHECK: "tfl.read_variable"{{.*}} -> tensor<2xf32>
func.func @handle_escapes() -> (!q, !handle) {
  %handle = "tfl.var_handle"() {shared_name = "other"} : () -> !handle
  %0 = "tfl.read_variable"(%handle) : (!handle) -> !f
  %1 = "tfl.quantize"(%0) {qtype = !q} : (!f) -> !q
  return %1, %handle : !q, !handle
}
