// RUN: tfx-opt %s -split-input-file -verify-diagnostics -xla-legalize-tf-communication=stablehlo=true | FileCheck %s

// The token enters a loop, a case inside it and a call inside that, and then orders what follows.
// CHECK-LABEL: func.func @main
// CHECK: %[[START:.*]] = stablehlo.create_token
// CHECK: %[[LOOP:.*]]:2 = stablehlo.while(%{{.*}} = %arg0, %[[INNER:.*]] = %[[START]])
// CHECK: %[[CASE:.*]]:2 = "stablehlo.case"
// CHECK: %[[CALL:.*]]:2 = func.call @ask(%{{.*}}, %[[INNER]])
// CHECK: stablehlo.return %[[CALL]]#0, %[[CALL]]#1
// CHECK: stablehlo.return %{{.*}}, %[[INNER]]
// CHECK: stablehlo.return %[[CASE]]#0, %[[CASE]]#1
// CHECK: call @quiet() : () -> ()
// CHECK: "stablehlo.send"(%[[LOOP]]#0, %[[LOOP]]#1)
// CHECK-SAME: _xla_host_transfer_rendezvous = "last_dtoh_0"
func.func @main(%first: tensor<i32>, %go: tensor<i1>) {
  %last = stablehlo.while(%n = %first) : tensor<i32>
  cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %next = "stablehlo.case"(%n) ({
      %answer = func.call @ask(%n) : (tensor<i32>) -> tensor<i32>
      stablehlo.return %answer : tensor<i32>
    }, {
      stablehlo.return %n : tensor<i32>
    }) : (tensor<i32>) -> tensor<i32>
    stablehlo.return %next : tensor<i32>
  }
  call @quiet() : () -> ()
  "tf.XlaSendToHost"(%last) {key = "last"} : (tensor<i32>) -> ()
  return
}

// CHECK: func.func private @ask(%arg0: tensor<i32>, %arg1: !stablehlo.token) -> (tensor<i32>, !stablehlo.token)
// CHECK: %[[SENT:.*]] = "stablehlo.send"(%arg0, %arg1) <{channel_handle = #stablehlo.channel_handle<handle = 2, type = 2>
// CHECK: %[[GOT:.*]]:2 = "stablehlo.recv"(%[[SENT]]) <{channel_handle = #stablehlo.channel_handle<handle = 3, type = 3>
// CHECK: return %[[GOT]]#0, %[[GOT]]#1
func.func private @ask(%n: tensor<i32>) -> tensor<i32> {
  %answer = "tf._XlaHostComputeMlir"(%n) {send_key = "question", recv_key = "answer"} : (tensor<i32>) -> tensor<i32>
  return %answer : tensor<i32>
}

// CHECK: func.func private @quiet() {
func.func private @quiet() {
  return
}

// -----

func.func @main(%x: tensor<i32>) {
  // expected-error@below {{refers to @tell, which talks to the host, so only a func.call may}}
  "tf.StatefulPartitionedCall"(%x) {f = @tell, config = "", config_proto = "", executor_type = ""} : (tensor<i32>) -> ()
  return
}

func.func private @tell(%x: tensor<i32>) {
  "tf.XlaSendToHost"(%x) {key = "x"} : (tensor<i32>) -> ()
  return
}
