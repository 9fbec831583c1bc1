// RUN: tfx-opt %s -canonicalize=test-convergence | FileCheck %s

!v = tensor<3xf32>
!b = tensor<i1>
!i = tensor<i32>
!var = tensor<!tf_type.resource<tensor<3xf32>>>

// CHECK-LABEL: func @idle_nodes
// CHECK-NEXT: %[[Y:.*]] = "tf.Tanh"(%arg0)
// CHECK-NEXT: return %[[Y]]
func.func @idle_nodes(%x: !v) -> !v {
  %result = tf_executor.graph {
    %start = tf_executor.ControlTrigger {}
    %relay = tf_executor.island(%start) { tf_executor.yield }
    %copy:2 = tf_executor.island { tf_executor.yield %x : !v }
    %y:2 = tf_executor.island(%relay) wraps "tf.Tanh"(%copy#0) : (!v) -> !v
    tf_executor.fetch %y#0 : !v
  }
  return %result : !v
}

// The folded size must still be dead when its side of the switch is.
// CHECK-LABEL: func @stays_in_branch
// CHECK: %[[NO:.*]], %[[YES:.*]], %{{.*}} = tf_executor.Switch
// CHECK-NEXT: %{{.*}}, %[[PIVOT:.*]] = tf_executor.island wraps "tf.Identity"(%[[YES]])
// CHECK-NEXT: tf_executor.island(%[[PIVOT]])
// CHECK: dense<3>
func.func @stays_in_branch(%x: !v, %p: !b) -> !i {
  %result = tf_executor.graph {
    %side:3 = tf_executor.Switch %x, %p : !v
    %size:2 = tf_executor.island wraps "tf.Size"(%side#1) : (!v) -> !i
    %best:2 = tf_executor.island wraps "tf.Cheapest"(%side#0) : (!v) -> !i
    %either:3 = tf_executor.Merge %size#0, %best#0 : !i
    tf_executor.fetch %either#0 : !i
  }
  return %result : !i
}

// CHECK-LABEL: func @stays_after_write
// CHECK: %{{.*}}, %[[DONE:.*]] = tf_executor.island(%{{.*}}) wraps "tf.Identity"
// CHECK-NEXT: tf_executor.island(%[[DONE]])
// CHECK-NOT: tf.Neg
// CHECK: "tf.ReadVariableOp"
func.func @stays_after_write(%v: !var, %x: !v) -> !v {
  %result = tf_executor.graph {
    %write = tf_executor.island wraps "tf.AssignVariableOp"(%v, %x) : (!var, !v) -> ()
    %done:2 = tf_executor.island(%write) wraps "tf.Identity"(%x) : (!v) -> !v
    %read:2 = tf_executor.island {
      %unused = "tf.Neg"(%done#0) : (!v) -> !v
      %value = "tf.ReadVariableOp"(%v) : (!var) -> !v
      tf_executor.yield %value : !v
    }
    tf_executor.fetch %read#0 : !v
  }
  return %result : !v
}

// CHECK-LABEL: func @needs_no_edge
// CHECK-NOT: tf_executor.island(
// CHECK: dense<3>
func.func @needs_no_edge(%x: !v) -> !i {
  %result = tf_executor.graph {
    %y:2 = tf_executor.island wraps "tf.Tanh"(%x) : (!v) -> !v
    %size:2 = tf_executor.island wraps "tf.Size"(%y#0) : (!v) -> !i
    tf_executor.fetch %size#0 : !i
  }
  return %result : !i
}

// CHECK-LABEL: func @wrappers
// CHECK-NEXT: "tf_device.cluster"() ({
// CHECK-NEXT: tf_device.return %arg0 :
// CHECK: return %{{[0-9]+}}, %arg1
func.func @wrappers(%x: !v, %name: tensor<!tf_type.string>) -> (!v, tensor<!tf_type.string>) {
  %y = "tf_device.launch"() <{device = "/CPU:0"}> ({ tf_device.return %x : !v }) : () -> !v
  %z:2 = "tf_device.cluster"() ({
    tf_device.return %y, %name : !v, tensor<!tf_type.string>
  }) : () -> (!v, tensor<!tf_type.string>)
  return %z#0, %z#1 : !v, tensor<!tf_type.string>
}
