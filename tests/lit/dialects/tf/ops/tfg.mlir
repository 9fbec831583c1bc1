// RUN: tfx-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tfx-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic | tfx-opt --split-input-file | FileCheck %s

// CHECK: tfg.graph #tf_type.version<producer = 9, min_consumer = 2> {
// CHECK-NEXT: %ctl = Sink(%Unpack#1) [%ctl_0] name("end") : tensor<i8>
// CHECK-NEXT: %Unpack:2, %ctl_0 = Unpack device("/cpu:0") assigned_device("a") name("two") {axis = 0 : i64} : () -> (tensor<i8>, tensor<i8>)
// CHECK-NEXT: %ctl_1 = NoOp [%ctl, %ctl_0]
tfg.graph #tf_type.version<producer = 9, min_consumer = 2> {
  %end = Sink(%two#1) [%done] name("end") : tensor<i8>
  %two:2, %done = tfg.Unpack name("two") assigned_device("a") device("/cpu:0") {axis = 0} : () -> (tensor<i8>, tensor<i8>)
  %all = "tfg.NoOp"(%end, %done) : (!tf_type.control, !tf_type.control) -> !tf_type.control
}

// CHECK: tfg.func private generic @twice(%a2Fb: !tf_type.tensor {tfg.name = "a/b"},
// CHECK-NEXT: %a2Fb_1: !tf_type.tensor {tfg.name = "a/b"})
// CHECK-NEXT: -> (!tf_type.tensor)
// CHECK-NEXT: attributes {is_stateful} {
// CHECK-NEXT: %Abs, %ctl = Abs(%a2Fb) [%a2Fb_1.ctl] : (!tf_type.tensor) -> (!tf_type.tensor)
// CHECK-NEXT: %0 = get_result(%Abs) "y" : 0
// CHECK-NEXT: return(%0) [%ctl {tfg.name = "effect"}] : !tf_type.tensor
tfg.func private generic @twice(%x: !tf_type.tensor {tfg.name = "a/b"}, %y: !tf_type.tensor {tfg.name = "a/b"}) -> !tf_type.tensor attributes {is_stateful} {
  %abs, %c = Abs(%x) [%y.ctl] : (!tf_type.tensor) -> !tf_type.tensor
  %first = get_result(%abs) "y" : 0
  return(%first) [%c {tfg.name = "effect"}] : !tf_type.tensor
}

// -----

// expected-error@+1 {{expects 1 returned values but tfg.return has 0 operands}}
tfg.func @short() -> tensor<i8> {
  return
}

// -----

// expected-error@+1 {{expected an integer for 'producer', but found 'many'}}
tfg.graph #tf_type.version<producer = many> {
}

// -----

tfg.graph #tf_type.version<producer = 9, min_consumer = 2> {
  %x, %c = Source : () -> tensor<i8>
  // expected-error@+1 {{found a data operand after a control operand}}
  %d = "tfg.Sink"(%c, %x) : (!tf_type.control, tensor<i8>) -> !tf_type.control
}
