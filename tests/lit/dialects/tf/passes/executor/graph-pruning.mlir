// RUN: tfx-opt %s -tf-executor-graph-pruning 2>%t | FileCheck %s --check-prefixes=CHECK,DEFAULT
// RUN: FileCheck %s --check-prefix=ADVICE < %t
// RUN: tfx-opt %s -tf-executor-graph-pruning=ops-to-preserve=tf.Tanh,tf.Cos | FileCheck %s --check-prefixes=CHECK,KEEP

// CHECK-LABEL: func @unfetched_branch
// CHECK-NEXT: tf_executor.graph
// CHECK-NEXT: "tf.Abs"
// KEEP-NEXT: "tf.Exp"
// KEEP-NEXT: "tf.Tanh"
// DEFAULT-NOT: "tf.Exp"
// CHECK-NOT: "tf.Sin"
// CHECK: tf_executor.fetch
func.func @unfetched_branch(%x: tensor<f32>) -> tensor<f32> {
  %y = tf_executor.graph {
    %abs:2 = tf_executor.island wraps "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32>
    %exp:2 = tf_executor.island wraps "tf.Exp"(%abs#0) : (tensor<f32>) -> tensor<f32>
    %tanh:2 = tf_executor.island wraps "tf.Tanh"(%exp#0) : (tensor<f32>) -> tensor<f32>
    %sin:2 = tf_executor.island wraps "tf.Sin"(%tanh#0) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %abs#0 : tensor<f32>
  }
  return %y : tensor<f32>
}

// A control edge, and a value captured deep inside an island, both keep their producers.
// CHECK-LABEL: func @indirect_needs
// CHECK: "tf.First"
// CHECK: "tf.Captured"
// CHECK: "tf_device.launch"
func.func @indirect_needs() {
  tf_executor.graph {
    %first = tf_executor.island wraps "tf.First"() : () -> ()
    %value:2 = tf_executor.island wraps "tf.Captured"() : () -> tensor<i1>
    %last = tf_executor.island(%first) wraps "tf_device.launch"() ({
      "tf.Use"(%value#0) : (tensor<i1>) -> ()
      tf_device.return
    }) {device = "cpu"} : () -> ()
    tf_executor.fetch %last : !tf_executor.control
  }
  return
}

// The sink of a live loop stays, though nothing uses it; a dead loop goes as a whole.
// CHECK-LABEL: func @two_loops
// CHECK-NOT: tensor<i8>
// CHECK: NextIteration.Source : tensor<i16>
// CHECK-NEXT: "tf.Square"
// CHECK-NEXT: NextIteration.Sink
// CHECK-NEXT: tf_executor.fetch
func.func @two_loops() -> tensor<i16> {
  %y = tf_executor.graph {
    %dead:3 = tf_executor.NextIteration.Source : tensor<i8>
    %live:3 = tf_executor.NextIteration.Source : tensor<i16>
    %next:2 = tf_executor.island wraps "tf.Square"(%live#0) : (tensor<i16>) -> tensor<i16>
    tf_executor.NextIteration.Sink[%live#1] %next#0 : tensor<i16>
    tf_executor.NextIteration.Sink[%dead#1] %dead#0 : tensor<i8>
    tf_executor.fetch %live#0 : tensor<i16>
  }
  return %y : tensor<i16>
}

// CHECK-LABEL: func @must_execute
// CHECK: "tf._XlaCompileMlirPlaceholderProgramKey"
func.func @must_execute() {
  tf_executor.graph {
    %key:2 = tf_executor.island wraps "tf._XlaCompileMlirPlaceholderProgramKey"() : () -> tensor<3x!tf_type.string>
  }
  return
}

// CHECK-LABEL: func @main
// CHECK: "tf.NoOp"
// ADVICE: graph-pruning.mlir:73:1: warning: @main is not pruned, because it has no 'tf.entry_function'
func.func @main() {
  tf_executor.graph {
    %done = tf_executor.island wraps "tf.NoOp"() : () -> ()
  }
  return
}
