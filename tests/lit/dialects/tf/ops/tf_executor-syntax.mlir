// Each op survives its custom form and its generic form.
// RUN: tfx-opt %s | tfx-opt | FileCheck %s
// RUN: tfx-opt %s --mlir-print-op-generic --mlir-print-debuginfo | tfx-opt | FileCheck %s

!ctl = !tf_executor.control

// CHECK-LABEL: func @islands
// CHECK-NEXT: %0 = tf_executor.graph {
// CHECK-NEXT:   %control = tf_executor.island {
// CHECK-NEXT:     tf_executor.yield
// CHECK-NEXT:   } {note = "empty"}
// CHECK-NEXT:   %outputs:2, %control_0 = tf_executor.island(%control) wraps "tf.Pair"(%arg0) : (tensor<i8>) -> (tensor<i8>, tensor<i8>)
// CHECK-NEXT:   %outputs_1, %control_2 = tf_executor.island {
// CHECK-NEXT:     %1 = "tf.Abs"(%outputs#1)
// CHECK-NEXT:     tf_executor.yield %1 : tensor<i8> {last}
// CHECK-NEXT:   }
// CHECK-NEXT:   tf_executor.fetch %outputs_1, %control_0 : tensor<i8>, !tf_executor.control
// CHECK-NEXT: } {stage = 2 : i64}
func.func @islands(%x: tensor<i8>) -> tensor<i8> {
  %y = tf_executor.graph {
    %nothing = tf_executor.island {} {note = "empty"}
    %pair:3 = tf_executor.island(%nothing) wraps "tf.Pair"(%x) : (tensor<i8>) -> (tensor<i8>, tensor<i8>)
    %abs, %done = tf_executor.island() {
      %inner = "tf.Abs"(%pair#1) : (tensor<i8>) -> tensor<i8>
      tf_executor.yield %inner : tensor<i8> {last}
    }
    tf_executor.fetch %abs, %pair#2 : tensor<i8>, !ctl
  } {stage = 2}
  return %y : tensor<i8>
}

// CHECK-LABEL: func @branches
// CHECK: %falseOutput, %trueOutput, %control = tf_executor.Switch %arg0, %arg1 : tensor<3xf16>
// CHECK-NEXT: tf_executor.Switch %arg0, %arg1, %control : (tensor<3xf16>, tensor<i1>, !tf_executor.control) -> (tensor<?xf16>, tensor<3xf16>, !tf_executor.control)
// CHECK-NEXT: %outputs:3, %control_3 = tf_executor._SwitchN %arg0, %arg2 of 3 (%control) : tensor<3xf16> {T = f16}
// CHECK-NEXT: %output, %value_index, %control_4 = tf_executor.Merge %falseOutput, %trueOutput, %control_3 : tensor<3xf16>
// CHECK-NEXT: tf_executor.Merge %outputs#0, %outputs#1, %outputs#2 : (tensor<3xf16>, tensor<3xf16>, tensor<3xf16>) -> (tensor<3xf16>, tensor<i32>, !tf_executor.control)
// CHECK-NEXT: %0 = tf_executor.ControlTrigger
// CHECK-NEXT: %1 = tf_executor.ControlTrigger %0, %control {why = "both"}
func.func @branches(%x: tensor<3xf16>, %p: tensor<i1>, %n: tensor<i32>) {
  tf_executor.graph {
    %no, %yes, %c = tf_executor.Switch %x, %p : tensor<3xf16>
    %loose:3 = tf_executor.Switch %x, %p, %c : (tensor<3xf16>, tensor<i1>) -> (tensor<?xf16>, tensor<3xf16>, !ctl)
    %arm:4 = tf_executor._SwitchN %x, %n of 3 (%c) : tensor<3xf16> {T = f16}
    %two:3 = tf_executor.Merge %no, %yes, %arm#3 : tensor<3xf16>
    %three:3 = "tf_executor.Merge"(%arm#0, %arm#1, %arm#2) : (tensor<3xf16>, tensor<3xf16>, tensor<3xf16>) -> (tensor<3xf16>, tensor<i32>, !ctl)
    %always = tf_executor.ControlTrigger
    %after = tf_executor.ControlTrigger %always, %c {why = "both"}
  }
  return
}

// CHECK-LABEL: func @loop
// CHECK: %output, %token, %control = tf_executor.NextIteration.Source : tensor<i1> {T = i1}
// CHECK-NEXT: tf_executor.Enter %arg0 frame "outer" : tensor<i1>
// CHECK-NEXT: tf_executor.Enter %arg0, %control frame "a\22b" parallel_iterations 1 constant : (tensor<i1>, !tf_executor.control) -> (tensor<*xi1>, !tf_executor.control)
// CHECK-NEXT: %[[GO:.*]], %{{.*}} = tf_executor.LoopCond %output_0 : tensor<i1>
// CHECK-NEXT: tf_executor.LoopCond %output_2 : (tensor<*xi1>) -> (tensor<i1>, !tf_executor.control)
// CHECK-NEXT: tf_executor.NextIteration.Sink[%token] %[[GO]], %control : tensor<i1>
// CHECK-NEXT: tf_executor.Exit %output, %control : tensor<i1>
// Exit shows only its result's type.
// CHECK-NEXT: tf_executor.Exit %output : tensor<*xi1>
func.func @loop(%flag: tensor<i1>) {
  tf_executor.graph {
    %back, %token, %c = tf_executor.NextIteration.Source : tensor<i1> {T = i1}
    %in:2 = tf_executor.Enter %flag frame "outer" parallel_iterations 10 : tensor<i1>
    %fixed:2 = tf_executor.Enter %flag, %c frame "a\"b" parallel_iterations 1 constant : (tensor<i1>) -> (tensor<*xi1>, !ctl)
    %go:2 = tf_executor.LoopCond %in#0 : tensor<i1>
    %refined:2 = tf_executor.LoopCond %fixed#0 : (tensor<*xi1>) -> (tensor<i1>, !ctl)
    tf_executor.NextIteration.Sink [%token] %go#0, %c : tensor<i1>
    %out:2 = tf_executor.Exit %back, %c : tensor<i1>
    %loose:2 = "tf_executor.Exit"(%back) : (tensor<i1>) -> (tensor<*xi1>, !ctl)
  }
  return
}
