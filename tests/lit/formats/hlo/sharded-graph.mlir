// RUN: tfx-translate -mlir-tf-graph-to-hlo-text %s -tf-input-shapes=4,6:6,2 -tf-input-data-types=DT_FLOAT,DT_FLOAT -tf-xla-input-types=parameter,resource | FileCheck %s
// RUN: tfx-translate -mlir-tf-to-hlo-text %s -tf-input-shapes=4,6:6,2 -tf-input-data-types=DT_FLOAT,DT_FLOAT -tf-xla-emit-use-tuple-args | FileCheck %s --check-prefix=TUPLE
// RUN: not tfx-translate -mlir-tf-to-hlo-text %s -tf-input-shapes=4,6 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: not tfx-translate -mlir-tf-to-hlo-text %s -tf-input-shapes=4,7:6,2 2>&1 | FileCheck %s --check-prefix=SHAPE
// RUN: not tfx-translate -mlir-tf-to-hlo-text %s -tf-xla-input-types=resource,resource 2>&1 | FileCheck %s --check-prefix=KIND
// RUN: not tfx-translate -mlir-tf-to-hlo-text %s -o %t.pb 2>&1 | FileCheck %s --check-prefix=FORMAT
// RUN: tfx-translate -mlir-tf-mlir-to-str-attr %s | tfx-translate -mlir-tf-str-attr-to-mlir | FileCheck %s --check-prefix=STRING
// RUN: tfx-translate -mlir-tf-to-hlo-text %s -tf-input-shapes=4,6:6,2 -tf-input-data-types=DT_FLOAT,DT_FLOAT -o %t.hlo.pb
// RUN: not tfx-opt %t.hlo.pb 2>&1 | FileCheck %s --check-prefix=READ
// RUN: tfx-translate -mlir-tf-to-hlo-text %s -tf-input-shapes=4,6:6,2 -tf-input-data-types=DT_FLOAT,DT_FLOAT | not tfx-opt 2>&1 | FileCheck %s --check-prefix=READ
// `scripts/check_hlo_files.py` has XLA partition this over two devices.

// CHECK: HloModule main, input_output_alias={ {1}: (1, {}, may-alias) }
// CHECK: f32[4,6]{1,0} parameter(0), sharding={devices=[2,1]0,1}
// CHECK: custom-call(f32[4,2]{1,0} %{{.*}}), custom_call_target="Sharding", sharding={devices=[1,2]0,1}, metadata={op_name="columns"}
// CHECK: ROOT {{.*}}, sharding={{[{][{]}}devices=[2,1]0,1}, {replicated{{[}][}]}}
// CHECK: // XlaOutputShape (f32[4,2], f32[6,2])
// CHECK-NEXT: // XlaOutputDescription type=float shape=(4, 2)
// CHECK-NEXT: // ResourceUpdate input_index=1 type=float shape=(6, 2) modified

// TUPLE: input_output_alias={ {1}: (0, {1}, may-alias) }
// TUPLE: parameter(0), sharding={{[{][{]}}devices=[2,1]0,1}, {replicated{{[}][}]}}
// COUNT: --tf-input-shapes has 1 entries, but @main has 2 arguments
// SHAPE: error: argument 0 of @main is a 'tensor<?x6xf32>', which cannot have the shape [4, 7]
// KIND: error: argument 0 of @main has the type 'tensor<?x6xf32>', so it cannot be a resource
// FORMAT: this translation writes hlo or hlo-proto, not graphdef
// STRING: tf._XlaSharding = "\08\03\1A\02\02\01\22\02\00\01"
// READ: error: this is XLA's HLO, which can be written but not read
func.func @main(%x: tensor<?x6xf32> {tf._XlaSharding = "\08\03\1A\02\02\01\22\02\00\01"}, %w: tensor<*x!tf_type.resource>) -> (tensor<*xf32> {tf._XlaSharding = "{devices=[2,1]0,1}"}) {
  %result = tf_executor.graph {
    %old, %read = tf_executor.island wraps "tf.ReadVariableOp"(%w) : (tensor<*x!tf_type.resource>) -> tensor<*xf32>
    %y, %c0 = tf_executor.island wraps "tf.MatMul"(%x, %old) : (tensor<?x6xf32>, tensor<*xf32>) -> tensor<*xf32>
    %cut, %c1 = tf_executor.island wraps "tf.XlaSharding"(%y) {_XlaSharding = "{devices=[1,2]0,1}", sharding = "{devices=[1,2]0,1}"} : (tensor<*xf32>) -> tensor<*xf32> loc("columns")
    %step, %c2 = tf_executor.island wraps "tf.MatMul"(%x, %cut) {transpose_a = true} : (tensor<?x6xf32>, tensor<*xf32>) -> tensor<*xf32>
    %done = tf_executor.island(%read) wraps "tf.AssignSubVariableOp"(%w, %step) : (tensor<*x!tf_type.resource>, tensor<*xf32>) -> ()
    tf_executor.fetch %cut, %done : tensor<*xf32>, !tf_executor.control
  }
  return %result : tensor<*xf32>
}
