// RUN: tfx-translate -mlir-to-graphdef %s | FileCheck %s --check-prefix=FUNCTION
// RUN: tfx-translate -mlir-to-graphdef -tf-export-for-session %s | FileCheck %s --check-prefix=SESSION

// FUNCTION: name: "x"
// FUNCTION-NEXT: op: "_Arg"
// FUNCTION: name: "best__1"
// FUNCTION-NEXT: op: "TopKV2"
// FUNCTION: key: "Tk"
// FUNCTION-NEXT: value {
// FUNCTION-NEXT: type: DT_INT32
// FUNCTION: key: "sorted"
// FUNCTION-NEXT: value {
// FUNCTION-NEXT: b: true
// FUNCTION: name: "best"
// FUNCTION-NEXT: op: "_Retval"
// FUNCTION-NEXT: input: "best__1:1"

// The fetches wait for the effect that no control output stands for, and for no other.
// SESSION: name: "x"
// SESSION-NEXT: op: "Placeholder"
// SESSION: name: "best"
// SESSION-NEXT: op: "IdentityN"
// SESSION-NEXT: input: "best__1:1"
// SESSION-NEXT: input: "best__1:1"
// SESSION-NEXT: input: "^log"
// SESSION-NEXT: attr {
// SESSION: name: "echo"
// SESSION-NEXT: op: "Identity"
// SESSION-NEXT: input: "x"
// SESSION: name: "report"
// SESSION-NEXT: op: "NoOp"
// SESSION-NEXT: input: "^log"
// SESSION-NEXT: input: "^report__1"
func.func @main(%x: tensor<9xf32>) -> (tensor<3xi32>, tensor<9xf32>)
    attributes {tf.entry_function = {control_outputs = "report", inputs = "x:0", outputs = "best:1,echo"}} {
  %results:2 = tf_executor.graph {
    %k, %k_done = tf_executor.island wraps "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
    %best:2, %best_done = tf_executor.island wraps "tf.TopKV2"(%x, %k) : (tensor<9xf32>, tensor<i32>) -> (tensor<3xf32>, tensor<3xi32>) loc("best")
    %text, %text_done = tf_executor.island wraps "tf.Const"() {value = dense<"hi"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
    %logged = tf_executor.island wraps "tf.PrintV2"(%text) : (tensor<!tf_type.string>) -> () loc("log")
    %reported = tf_executor.island wraps "tf.PrintV2"(%text) : (tensor<!tf_type.string>) -> () loc("report")
    tf_executor.fetch %best#1, %x, %logged, %reported : tensor<3xi32>, tensor<9xf32>, !tf_executor.control, !tf_executor.control
  }
  return %results#0, %results#1 : tensor<3xi32>, tensor<9xf32>
}
