// RUN: tfx-opt %s -tf-verify-for-export --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: func @ready
func.func @ready() {
  tf_executor.graph {
    %done = tf_executor.island wraps "tf.Beep"() : () -> ()
    %after = tf_executor.ControlTrigger %done
  }
  return
}

// -----

func.func @functional() {
  // expected-error@+1 {{first op in function is not a tf_executor.graph}}
  "tf.Beep"() : () -> ()
  return
}

// -----

// expected-error@+1 {{function does not only contain a single tf_executor.graph}}
func.func @op_after_the_graph() {
  tf_executor.graph {}
  "tf.Beep"() : () -> ()
  return
}

// -----

func.func @empty_island() {
  tf_executor.graph {
    // expected-error@+1 {{tf_executor.island must perfectly wrap a single op}}
    %done = tf_executor.island {}
  }
  return
}

// -----

// expected-error@+1 {{only single block functions are supported}}
func.func private @declaration()
