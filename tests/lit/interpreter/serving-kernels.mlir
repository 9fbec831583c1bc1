// RUN: tfx-run %s --entry words | FileCheck %s --check-prefix=WORDS
// RUN: tfx-run %s --entry embed | FileCheck %s --check-prefix=EMBED
// RUN: tfx-run %s --entry round_trip | FileCheck %s --check-prefix=LEVELS
// RUN: tfx-run %s --entry detect | FileCheck %s --check-prefix=DETECT
// RUN: tfx-opt %s -tf-standard-pipeline --check-semantics | FileCheck %s

// WORDS: out0 tensor<4xi64> {{.*}} 2 0 1 2{{ *$}}
// CHECK-LABEL: func @words
// CHECK: "tf.HashTableV2"
// CHECK: "tf.InitializeTableV2"
// CHECK: "tf.LookupTableFindV2"
func.func @words() -> tensor<?xi64> {
  %text = "tf.Const"() {value = dense<["Red, green", " BLUE red!"]> : tensor<2x!tf_type.string>} : () -> tensor<2x!tf_type.string>
  %blank = "tf.Const"() {value = dense<""> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
  %colours = "tf.Const"() {value = dense<["blue", "red"]> : tensor<2x!tf_type.string>} : () -> tensor<2x!tf_type.string>
  %numbers = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi64>} : () -> tensor<2xi64>
  %other = "tf.Const"() {value = dense<0> : tensor<i64>} : () -> tensor<i64>
  %lower = "tf.StringLower"(%text) : (tensor<2x!tf_type.string>) -> tensor<2x!tf_type.string>
  %plain = "tf.StaticRegexReplace"(%lower) {pattern = "[[:punct:]]", rewrite = ""} : (tensor<2x!tf_type.string>) -> tensor<2x!tf_type.string>
  %split:3 = "tf.StringSplitV2"(%plain, %blank) : (tensor<2x!tf_type.string>, tensor<!tf_type.string>) -> (tensor<?x2xi64>, tensor<?x!tf_type.string>, tensor<2xi64>)
  %table = "tf.HashTableV2"() {key_dtype = !tf_type.string, shared_name = "colours", value_dtype = i64} : () -> tensor<!tf_type.resource>
  "tf.InitializeTableV2"(%table, %colours, %numbers) : (tensor<!tf_type.resource>, tensor<2x!tf_type.string>, tensor<2xi64>) -> ()
  %ids = "tf.LookupTableFindV2"(%table, %split#1, %other) : (tensor<!tf_type.resource>, tensor<?x!tf_type.string>, tensor<i64>) -> tensor<?xi64>
  return %ids : tensor<?xi64>
}

// The first example has no feature, so it gets the last row.
// EMBED: out0 tensor<2xf32> {{.*}} 8 3{{ *$}}
// CHECK-LABEL: func @embed
// CHECK: dense<[8.000000e+00, 3.000000e+00]>
func.func @embed() -> tensor<?xf32> {
  %places = "tf.Const"() {value = dense<[[1, 0], [1, 1]]> : tensor<2x2xi64>} : () -> tensor<2x2xi64>
  %ids = "tf.Const"() {value = dense<[0, 1]> : tensor<2xi64>} : () -> tensor<2xi64>
  %shape = "tf.Const"() {value = dense<2> : tensor<2xi64>} : () -> tensor<2xi64>
  %last = "tf.Const"() {value = dense<2> : tensor<i64>} : () -> tensor<i64>
  %weights = "tf.Const"() {value = dense<[1.0, 2.0, 8.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %examples = "tf.Const"() {value = dense<[0, 1, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %filled:4 = "tf.SparseFillEmptyRows"(%places, %ids, %shape, %last) : (tensor<2x2xi64>, tensor<2xi64>, tensor<2xi64>, tensor<i64>) -> (tensor<?x2xi64>, tensor<?xi64>, tensor<2xi1>, tensor<2xi64>)
  %sums = "tf.SparseSegmentSum"(%weights, %filled#1, %examples) : (tensor<3xf32>, tensor<?xi64>, tensor<3xi32>) -> tensor<?xf32>
  return %sums : tensor<?xf32>
}

// LEVELS: out0 tensor<3xf32> {{.*}} 0 8 510{{ *$}}
// CHECK-LABEL: func @round_trip
// CHECK-DAG: dense<[0.000000e+00, 8.000000e+00, 5.100000e+02]>
// CHECK-DAG: #tf_type<tensor_proto : "0x{{[0-9A-F]+}}"> : tensor<3x!tf_type.quint8>
// CHECK-NOT: "tf.QuantizeV2"
func.func @round_trip() -> (tensor<3xf32>, tensor<3x!tf_type.quint8>) {
  %x = "tf.Const"() {value = dense<[-1.0, 7.5, 600.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  %min = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %max = "tf.Const"() {value = dense<510.0> : tensor<f32>} : () -> tensor<f32>
  %levels:3 = "tf.QuantizeV2"(%x, %min, %max) : (tensor<3xf32>, tensor<f32>, tensor<f32>) -> (tensor<3x!tf_type.quint8>, tensor<f32>, tensor<f32>)
  %y = "tf.Dequantize"(%levels#0, %levels#1, %levels#2) : (tensor<3x!tf_type.quint8>, tensor<f32>, tensor<f32>) -> tensor<3xf32>
  return %y, %levels#0 : tensor<3xf32>, tensor<3x!tf_type.quint8>
}

// The best box hides the first, and is cropped at its centre.
// DETECT: out0 tensor<1xi32> {{.*}} 1{{ *$}}
// DETECT: out1 tensor<1x1x1x1xf32> {{.*}} 15{{ *$}}
// CHECK-LABEL: func @detect
func.func @detect() -> (tensor<?xi32>, tensor<?x1x1x1xf32>) {
  %boxes = "tf.Const"() {value = dense<[[0.0, 0.0, 1.0, 0.9], [0.0, 0.0, 1.0, 1.0]]> : tensor<2x4xf32>} : () -> tensor<2x4xf32>
  %scores = "tf.Const"() {value = dense<[0.5, 0.7]> : tensor<2xf32>} : () -> tensor<2xf32>
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %image = "tf.Const"() {value = dense<[[[[0], [10]], [[20], [30]]]]> : tensor<1x2x2x1xui8>} : () -> tensor<1x2x2x1xui8>
  %source = "tf.Const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %size = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  %chosen = "tf.NonMaxSuppression"(%boxes, %scores, %two) : (tensor<2x4xf32>, tensor<2xf32>, tensor<i32>) -> tensor<?xi32>
  %best = "tf.Gather"(%boxes, %chosen) : (tensor<2x4xf32>, tensor<?xi32>) -> tensor<?x4xf32>
  %crop = "tf.CropAndResize"(%image, %best, %source, %size) : (tensor<1x2x2x1xui8>, tensor<?x4xf32>, tensor<1xi32>, tensor<2xi32>) -> tensor<?x1x1x1xf32>
  return %chosen, %crop : tensor<?xi32>, tensor<?x1x1x1xf32>
}

// CHECK-LABEL: func @cast
// CHECK-NEXT: #tf_type<tensor_proto : "0x{{[0-9A-F]+}}"> : tensor<!tf_type.qint32>
// CHECK-NEXT: return
func.func @cast() -> tensor<!tf_type.qint32> {
  %bias = "tf.Const"() {value = dense<-70000> : tensor<i32>} : () -> tensor<i32>
  %cast = "tf.Cast"(%bias) : (tensor<i32>) -> tensor<!tf_type.qint32>
  return %cast : tensor<!tf_type.qint32>
}
