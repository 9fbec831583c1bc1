// RUN: tfx-opt %s -split-input-file -verify-diagnostics -canonicalize | tfx-opt --mlir-print-op-generic | tfx-opt | FileCheck %s

// CHECK-LABEL: func @syntax
// CHECK-NEXT: executeop.seq(%arg0) key(4) cost(2) device("cpu") "tf.MapDataset"(%arg1) {} {f = "step"} : 2
// CHECK-NEXT: corert.get_op_handler %out_op_chain "gpu"
// CHECK-NEXT: corert.executeop.seq(%0, %arg0) "tf.NoOp"(){{$}}
func.func @syntax(%chain: !tfrt.chain, %x: !tfrt_fallback.tf_tensor) {
  %done, %0:2 = tfrt_fallback_async.executeop.seq(%chain) key(4) cost(2) device("cpu") "tf.MapDataset"(%x) {} {f = "step"} : 2
  %gpu = corert.get_op_handler %done "gpu"
  %next = corert.executeop.seq(%gpu, %chain) "tf.NoOp"()
  tfrt.return
}

// CHECK-LABEL: func @conversions
// CHECK-NEXT: %0 = tfrt_fallback_async.const_dense_tensor dense<3>
// CHECK-NEXT: %1 = tfrt_fallback_async.corert_tensorhandle_to_fallback_tensor %arg1
// CHECK-NEXT: tfrt.return %arg0, %0, %1
func.func @conversions(%x: !tfrt_fallback.tf_tensor, %other: !corert.tensorhandle) -> (!tfrt_fallback.tf_tensor, !tfrt_fallback.tf_tensor, !tfrt_fallback.tf_tensor) {
  %handle = tfrt_fallback_async.fallback_tensor_to_corert_tensorhandle %x {device = "cpu"} : (!tfrt_fallback.tf_tensor) -> !corert.tensorhandle
  %three = corert.const_dense_tensor dense<3> : tensor<i32>
  %0:3 = tfrt_fallback_async.corert_tensorhandle_to_fallback_tensor %handle, %three, %other {device = "cpu"}
    : (!corert.tensorhandle, !corert.tensorhandle, !corert.tensorhandle) -> (!tfrt_fallback.tf_tensor, !tfrt_fallback.tf_tensor, !tfrt_fallback.tf_tensor)
  tfrt.return %0#0, %0#1, %0#2 : !tfrt_fallback.tf_tensor, !tfrt_fallback.tf_tensor, !tfrt_fallback.tf_tensor
}

// -----

func.func @negative_count() {
  // expected-error@+1 {{cannot have a negative number of results}}
  tfrt_fallback_async.executeop key(0) cost(1) device("cpu") "tf.NoOp"() : -1
  tfrt.return
}

// -----

func.func @no_pairs(%gpu: !corert.ophandler) {
  // expected-error@+1 {{array of pairs of a name and a value}}
  "corert.executeop"(%gpu) {op_name = "tf.NoOp", op_attrs = [1], op_func_attrs = []} : (!corert.ophandler) -> ()
  tfrt.return
}
