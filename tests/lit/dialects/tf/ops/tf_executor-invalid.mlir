// RUN: tfx-opt %s --split-input-file --verify-diagnostics

func.func @bare_op(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{'tf.Abs' op unallowed inside a tf_executor.graph region}}
    %y = "tf.Abs"(%x) : (tensor<2xi8>) -> tensor<2xi8>
  }
  return
}

// -----

func.func @graph_in_graph() {
  tf_executor.graph {
    // expected-error@+1 {{unallowed directly inside another tf_executor.graph}}
    tf_executor.graph { tf_executor.fetch }
  }
  return
}

// -----

func.func @stray_island() {
  // expected-error@+1 {{expects parent op 'tf_executor.graph'}}
  %c = tf_executor.island wraps "tf.NoOp"() : () -> ()
  return
}

// -----

func.func @fetches_too_few() {
  // expected-error@+1 {{does not have enough operands to cover the graph}}
  %y = "tf_executor.graph"() ({ tf_executor.fetch }) : () -> tensor<2xi8>
  return
}

// -----

func.func @fetches_too_many(%x: tensor<2xi8>) {
  // expected-error@+1 {{operand #0 does not have a graph results to bind}}
  "tf_executor.graph"() ({ tf_executor.fetch %x : tensor<2xi8> }) : () -> ()
  return
}

// -----

func.func @fetches_another_type(%x: tensor<2xi8>) {
  // expected-error@+1 {{operand #0 type mismatch graph results}}
  %y = "tf_executor.graph"() ({ tf_executor.fetch %x : tensor<2xi8> }) : () -> tensor<?xi8>
  return
}

// -----

func.func @fetches_control_as_data(%c: !tf_executor.control) {
  // expected-error@+1 {{is a control type, can't be bound}}
  %y = "tf_executor.graph"() ({ tf_executor.fetch %c : !tf_executor.control }) : () -> tensor<2xi8>
  return
}

// -----

func.func @island_takes_data(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{operand #0 must be variadic of control}}
    %c = "tf_executor.island"(%x) ({ tf_executor.yield }) : (tensor<2xi8>) -> !tf_executor.control
  }
  return
}

// -----

func.func @yields_too_many(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{has 1 operand, but island returns 0}}
    %c = "tf_executor.island"() ({ tf_executor.yield %x : tensor<2xi8> }) : () -> !tf_executor.control
  }
  return
}

// -----

func.func @yields_another_type(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{operand #0 type mismatch island results}}
    %y:2 = "tf_executor.island"() ({ tf_executor.yield %x : tensor<2xi8> }) : () -> (i8, !tf_executor.control)
  }
  return
}

// -----

func.func @yields_control(%c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error@+1 {{unexpected control type for operand #0}}
    %y:2 = tf_executor.island { tf_executor.yield %c : !tf_executor.control }
  }
  return
}

// -----

func.func @island_ends_in_fetch() {
  tf_executor.graph {
    // expected-error@+1 {{invalid tf_executor.island terminator}}
    %c = tf_executor.island { tf_executor.fetch }
  }
  return
}

// -----

func.func @switch_without_predicate(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{expects a single data type and a predicate}}
    %y:3 = tf_executor.Switch %x : tensor<2xi8>
  }
  return
}

// -----

func.func @switch_on_integers(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{operand #1 must be tensor of 1-bit signless integer values}}
    %y:3 = tf_executor.Switch %x, %x : (tensor<2xi8>, tensor<2xi8>) -> (tensor<2xi8>, tensor<2xi8>, !tf_executor.control)
  }
  return
}

// -----

func.func @switch_changes_shape(%x: tensor<2xi8>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error@+1 {{data operand must be broadcastable}}
    %y:3 = tf_executor.Switch %x, %p : (tensor<2xi8>, tensor<i1>) -> (tensor<2xi8>, tensor<3xi8>, !tf_executor.control)
  }
  return
}

// -----

func.func @switch_n_miscounts(%x: tensor<2xi8>, %n: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{expect `num_outs` (4) results but got 1}}
    %y:2 = "tf_executor._SwitchN"(%x, %n) {num_outs = 4} : (tensor<2xi8>, tensor<i32>) -> (tensor<2xi8>, !tf_executor.control)
  }
  return
}

// -----

func.func @switch_n_makes_a_reference(%x: tensor<2xi8>, %n: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{expects same operand and output element type}}
    %y:2 = "tf_executor._SwitchN"(%x, %n) {num_outs = 1} : (tensor<2xi8>, tensor<i32>) -> (tensor<2x!tf_type.int8ref>, !tf_executor.control)
  }
  return
}

// -----

func.func @switch_n_beyond_reason(%x: tensor<2xi8>, %n: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{the limit is 1000000}}
    tf_executor._SwitchN %x, %n of 99999999999 : tensor<2xi8>
  }
  return
}

// -----

func.func @merge_of_control(%c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error@+1 {{expects a non-control input}}
    %y:3 = tf_executor.Merge %c : (!tf_executor.control) -> (tensor<2xi8>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @merge_changes_element(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{expects all operands to be broadcastable with output type}}
    %y:3 = tf_executor.Merge %x : (tensor<2xi8>) -> (tensor<2xf32>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @merge_with_control_first(%x: tensor<2xi8>, %c: !tf_executor.control) {
  tf_executor.graph {
    // expected-error@+2 {{all control inputs must appear after any non-control input}}
    // expected-error@+1 {{found non-control operand #1 after control operand}}
    %y:3 = tf_executor.Merge %c, %x : (!tf_executor.control, tensor<2xi8>) -> (tensor<2xi8>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @enter_without_frame(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{requires attribute 'frame_name'}}
    %y:2 = "tf_executor.Enter"(%x) : (tensor<2xi8>) -> (tensor<2xi8>, !tf_executor.control)
  }
  return
}

// -----

func.func @enter_changes_element(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{data operand must be broadcastable}}
    %y:2 = tf_executor.Enter %x frame "f" : (tensor<2xi8>) -> (tensor<2xi1>, !tf_executor.control)
  }
  return
}

// -----

func.func @exit_with_two_values(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{operand #1 must be variadic of control}}
    %y:2 = "tf_executor.Exit"(%x, %x) : (tensor<2xi8>, tensor<2xi8>) -> (tensor<2xi8>, !tf_executor.control)
  }
  return
}

// -----

func.func @loop_cond_on_integers(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{must be tensor of 1-bit signless integer values}}
    %y:2 = tf_executor.LoopCond %x : tensor<2xi8>
  }
  return
}

// -----

func.func @trigger_on_data(%x: tensor<2xi8>) {
  tf_executor.graph {
    // expected-error@+1 {{must be variadic of control}}
    %c = "tf_executor.ControlTrigger"(%x) : (tensor<2xi8>) -> !tf_executor.control
  }
  return
}

// -----

func.func @source_without_sink() {
  tf_executor.graph {
    // expected-error@+1 {{expects a single user for produced token}}
    %y:3 = tf_executor.NextIteration.Source : tensor<2xi8>
  }
  return
}

// -----

func.func @sink_of_an_argument(%x: tensor<2xi8>, %t: !tf_executor.token) {
  tf_executor.graph {
    // expected-error@+1 {{expects a token directly produced by}}
    tf_executor.NextIteration.Sink[%t] %x : tensor<2xi8>
  }
  return
}

// -----

func.func @sink_of_another_type(%x: tensor<2xi8>) {
  tf_executor.graph {
    %y:3 = tf_executor.NextIteration.Source : tensor<i8>
    // expected-error@+1 {{mismatch the tf_executor.NextIteration.Source output type}}
    tf_executor.NextIteration.Sink[%y#1] %x : tensor<2xi8>
  }
  return
}

// -----

func.func @no_such_node() {
  tf_executor.graph {
    // expected-error@+1 {{does not allow unknown operations}}
    "tf_executor.Jump"() : () -> ()
  }
  return
}
