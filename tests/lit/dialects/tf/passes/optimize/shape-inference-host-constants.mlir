// RUN: tfx-opt %s --tf-shape-inference | FileCheck %s

// The host's function gets one copy of each constant operand, whether it reads it or not.
!pair = tensor<2xi32>
!key = tensor<3x!tf_type.string>
module attributes {tf.versions = {producer = 900 : i32}} {
  func.func @device() -> !pair {
    %read = "tf.Const"() {value = dense<[3, 4]> : !pair} : () -> !pair
    %ignored = "tf.Const"() {value = dense<[5, 6]> : !pair} : () -> !pair
    %answer = "tf.XlaHostCompute"(%read, %ignored) {ancestors = [], key = "", recv_key = "up", send_key = "down", shape_inference_graph = @host, shapes = [#tf_type.shape<2>]} : (!pair, !pair) -> !pair
    return %answer : !pair
  }

  // CHECK-LABEL: func @host
  // CHECK-NEXT: %[[READ:.*]] = "tf.Const"() <{value = dense<[3, 4]>
  // CHECK-NEXT: "tf.Const"() <{value = dense<[5, 6]>
  // CHECK-NEXT: "tf._XlaCompileMlirPlaceholderProgramKey"
  // CHECK: "tf._XlaSendFromHost"(%[[READ]],
  func.func @host(%a: !pair, %b: !pair) -> !pair {
    %key = "tf._XlaCompileMlirPlaceholderProgramKey"() : () -> !key
    %got:2 = "tf._XlaRecvAtHost"(%key) {device_ordinal = 0 : i64, key = "down"} : (!key) -> (!pair, !pair)
    "tf._XlaSendFromHost"(%got#0, %key) {device_ordinal = 0 : i64, key = "up"} : (!pair, !key) -> ()
    return %got#0 : !pair
  }
}
