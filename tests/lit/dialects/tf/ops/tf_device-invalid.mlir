// RUN: tfx-opt %s --split-input-file --verify-diagnostics

func.func @no_replicas() {
  // expected-error@+1 {{expects 'n' to be at least 2, got 0}}
  tf_device.replicate {n = 0 : i32} {}
  return
}

// -----

func.func @one_short(%x: tensor<2xi8>) {
  // expected-error@+1 {{replicated input 0 to be 'n' (3), got 2}}
  tf_device.replicate([%x, %x] as %each: tensor<2xi8>) {n = 3 : i32} {}
  return
}

// -----

func.func @one_device_short() {
  // expected-error@+1 {{expects number of devices (1) to be equal to 'n' (2)}}
  tf_device.replicate {n = 2 : i32, devices = {core = ["cpu"]}} {}
  return
}

// -----

func.func @too_few_results(%x: tensor<2xi8>) {
  // expected-error@+1 {{expects number of results (1) to be equal to 'n' * number of terminator operands (2 * 1)}}
  %y = "tf_device.replicate"() ({ tf_device.return %x : tensor<2xi8> }) {n = 2 : i32, operandSegmentSizes = array<i32: 0, 0>} : () -> tensor<2xi8>
  return
}

// -----

func.func @nowhere() {
  // expected-error@+1 {{requires attribute 'device'}}
  "tf_device.launch"() ({ tf_device.return }) : () -> ()
  return
}

// -----

func.func @unfinished_cluster() {
  // expected-error@+1 {{block with no terminator}}
  "tf_device.cluster"() ({ "tf.NoOp"() : () -> () }) : () -> ()
  return
}

// -----

func.func @drops_a_result(%x: tensor<2xi8>) {
  // expected-error@+1 {{number of output types (0) must match}}
  "tf_device.parallel_execute"() ({ tf_device.return %x : tensor<2xi8> }) : () -> ()
  return
}

// -----

func.func @missing_callee() {
  // expected-error@+1 {{refers to an undefined function: gone}}
  "tf_device.cluster_func"() {func = @gone} : () -> ()
  return
}
