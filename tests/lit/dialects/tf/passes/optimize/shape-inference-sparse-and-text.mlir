// RUN: tfx-opt %s -tf-shape-inference | FileCheck %s
// The expected types are those that TensorFlow infers.

module attributes {tf.versions = {producer = 1900 : i32}} {
  // CHECK: "tf.DenseBincount"{{.*}} -> tensor<0x4xi64>
  func.func private @DenseBincount(%arg0: tensor<0x2xi32>) -> tensor<*xi64> {
    %cst = "tf.Const"() <{value = dense<4> : tensor<i32>}> : () -> tensor<i32>
    %cst_0 = "tf.Const"() <{value = dense<> : tensor<0xi64>}> : () -> tensor<0xi64>
    %0 = "tf.DenseBincount"(%arg0, %cst, %cst_0) {T = i64, Tidx = i32, binary_output = false} : (tensor<0x2xi32>, tensor<i32>, tensor<0xi64>) -> tensor<*xi64>
    return %0 : tensor<*xi64>
  }

  // CHECK: "tf.SparseBincount"{{.*}} -> tensor<4xi64>
  func.func private @SparseBincount(%arg0: tensor<*xi64>, %arg1: tensor<0xi64>) -> tensor<*xi64> {
    %cst = "tf.Const"() <{value = dense<[4, 3, 5, 3, 4, 5]> : tensor<6xi32>}> : () -> tensor<6xi32>
    %cst_0 = "tf.Const"() <{value = dense<9> : tensor<1xi64>}> : () -> tensor<1xi64>
    %cst_1 = "tf.Const"() <{value = dense<4> : tensor<i32>}> : () -> tensor<i32>
    %0 = "tf.SparseBincount"(%arg0, %cst, %cst_0, %cst_1, %arg1) {T = i64, Tidx = i32, binary_output = false} : (tensor<*xi64>, tensor<6xi32>, tensor<1xi64>, tensor<i32>, tensor<0xi64>) -> tensor<*xi64>
    return %0 : tensor<*xi64>
  }

  // CHECK: "tf.CombinedNonMaxSuppression"{{.*}} -> (tensor<2x6x4xf32>, tensor<2x6xf32>, tensor<2x6xf32>, tensor<2xi32>)
  func.func private @CombinedNonMaxSuppression(%arg0: tensor<2x12x3x4xf32>, %arg1: tensor<2x12x3xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xi32>) {
    %cst = "tf.Const"() <{value = dense<2> : tensor<i32>}> : () -> tensor<i32>
    %cst_0 = "tf.Const"() <{value = dense<20> : tensor<i32>}> : () -> tensor<i32>
    %cst_1 = "tf.Const"() <{value = dense<3.000000e-01> : tensor<f32>}> : () -> tensor<f32>
    %cst_2 = "tf.Const"() <{value = dense<-5.000000e-01> : tensor<f32>}> : () -> tensor<f32>
    %0:4 = "tf.CombinedNonMaxSuppression"(%arg0, %arg1, %cst, %cst_0, %cst_1, %cst_2) {clip_boxes = true, pad_per_class = true} : (tensor<2x12x3x4xf32>, tensor<2x12x3xf32>, tensor<i32>, tensor<i32>, tensor<f32>, tensor<f32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xi32>)
    return %0#0, %0#1, %0#2, %0#3 : tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xi32>
  }

  // CHECK: "tf.NonMaxSuppressionWithOverlaps"{{.*}} -> tensor<?xi32>
  func.func private @NonMaxSuppressionWithOverlaps(%arg0: tensor<?x?xf32>, %arg1: tensor<*xf32>, %arg2: tensor<f32>, %arg3: tensor<f32>) -> tensor<*xi32> {
    %cst = "tf.Const"() <{value = dense<50> : tensor<i32>}> : () -> tensor<i32>
    %0 = "tf.NonMaxSuppressionWithOverlaps"(%arg0, %arg1, %cst, %arg2, %arg3) : (tensor<?x?xf32>, tensor<*xf32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<*xi32>
    return %0 : tensor<*xi32>
  }

  // CHECK: "tf.QuantizeV2"{{.*}} -> (tensor<57x!tf_type.qint8>, tensor<f32>, tensor<f32>)
  func.func private @QuantizeV2(%arg0: tensor<57xf32>, %arg1: tensor<f32>, %arg2: tensor<f32>) -> (tensor<*x!tf_type.qint8>, tensor<*xf32>, tensor<*xf32>) {
    %output, %output_min, %output_max = "tf.QuantizeV2"(%arg0, %arg1, %arg2) <{mode = "SCALED"}> {T = "qint8"} : (tensor<57xf32>, tensor<f32>, tensor<f32>) -> (tensor<*x!tf_type.qint8>, tensor<*xf32>, tensor<*xf32>)
    return %output, %output_min, %output_max : tensor<*x!tf_type.qint8>, tensor<*xf32>, tensor<*xf32>
  }

  // CHECK: "tf.RaggedGather"{{.*}} -> (tensor<?xi64>, tensor<?x!tf_type.string>)
  func.func private @RaggedGather(%arg0: tensor<?xi64>, %arg1: tensor<6x!tf_type.string>, %arg2: tensor<0xi32>) -> (tensor<*xi64>, tensor<*x!tf_type.string>) {
    %output_nested_splits, %output_dense_values = "tf.RaggedGather"(%arg0, %arg1, %arg2) {OUTPUT_RAGGED_RANK = 1 : i64} : (tensor<?xi64>, tensor<6x!tf_type.string>, tensor<0xi32>) -> (tensor<*xi64>, tensor<*x!tf_type.string>)
    return %output_nested_splits, %output_dense_values : tensor<*xi64>, tensor<*x!tf_type.string>
  }

  // CHECK: "tf.RaggedTensorToSparse"{{.*}} -> (tensor<6x2xi64>, tensor<6x!tf_type.string>, tensor<2xi64>)
  func.func private @RaggedTensorToSparse(%arg0: tensor<6x!tf_type.string>) -> (tensor<*xi64>, tensor<*x!tf_type.string>, tensor<*xi64>) {
    %cst = "tf.Const"() <{value = dense<[0, 2, 2, 5, 6]> : tensor<5xi64>}> : () -> tensor<5xi64>
    %0:3 = "tf.RaggedTensorToSparse"(%cst, %arg0) {RAGGED_RANK = 1 : i64, T = !tf_type.string, Tsplits = i64} : (tensor<5xi64>, tensor<6x!tf_type.string>) -> (tensor<*xi64>, tensor<*x!tf_type.string>, tensor<*xi64>)
    return %0#0, %0#1, %0#2 : tensor<*xi64>, tensor<*x!tf_type.string>, tensor<*xi64>
  }

  // CHECK: "tf.SparseConcat"{{.*}} -> (tensor<18x3xi64>, tensor<18xf32>, tensor<3xi64>)
  func.func private @SparseConcat(%arg0: tensor<7x?xi64>, %arg1: tensor<11x3xi64>, %arg2: tensor<*xf32>, %arg3: tensor<*xf32>, %arg4: tensor<*xi64>, %arg5: tensor<3xi64>) -> (tensor<*xi64>, tensor<*xf32>, tensor<*xi64>) {
    %0:3 = "tf.SparseConcat"(%arg0, %arg1, %arg2, %arg3, %arg4, %arg5) {N = 2 : i64, T = f32, concat_dim = 0 : i64} : (tensor<7x?xi64>, tensor<11x3xi64>, tensor<*xf32>, tensor<*xf32>, tensor<*xi64>, tensor<3xi64>) -> (tensor<*xi64>, tensor<*xf32>, tensor<*xi64>)
    return %0#0, %0#1, %0#2 : tensor<*xi64>, tensor<*xf32>, tensor<*xi64>
  }

  // CHECK: "tf.SparseCross"{{.*}} -> (tensor<?x2xi64>, tensor<?xi64>, tensor<2xi64>)
  func.func private @SparseCross(%arg0: tensor<4x?xi64>, %arg1: tensor<?x2xi64>, %arg2: tensor<4x!tf_type.string>, %arg3: tensor<5x!tf_type.string>, %arg4: tensor<?xi64>) -> (tensor<*xi64>, tensor<*xi64>, tensor<*xi64>) {
    %cst = "tf.Const"() <{value = dense<[4, 2]> : tensor<2xi64>}> : () -> tensor<2xi64>
    %0:3 = "tf.SparseCross"(%arg0, %arg1, %arg2, %arg3, %arg4, %cst) {N = 2 : i64, dense_types = [], hash_key = 956888297470 : i64, hashed_output = true, internal_type = i64, num_buckets = 0 : i64, out_type = i64, sparse_types = [!tf_type.string, !tf_type.string]} : (tensor<4x?xi64>, tensor<?x2xi64>, tensor<4x!tf_type.string>, tensor<5x!tf_type.string>, tensor<?xi64>, tensor<2xi64>) -> (tensor<*xi64>, tensor<*xi64>, tensor<*xi64>)
    return %0#0, %0#1, %0#2 : tensor<*xi64>, tensor<*xi64>, tensor<*xi64>
  }

  // CHECK: "tf.SparseReorder"{{.*}} -> (tensor<0x2xi64>, tensor<0xi64>)
  func.func private @SparseReorder(%arg0: tensor<0xi64>, %arg1: tensor<?xi64>) -> (tensor<*xi64>, tensor<*xi64>) {
    %cst = "tf.Const"() <{value = dense<> : tensor<0x2xi64>}> : () -> tensor<0x2xi64>
    %0:2 = "tf.SparseReorder"(%cst, %arg0, %arg1) : (tensor<0x2xi64>, tensor<0xi64>, tensor<?xi64>) -> (tensor<*xi64>, tensor<*xi64>)
    return %0#0, %0#1 : tensor<*xi64>, tensor<*xi64>
  }

  // CHECK: "tf.SparseSlice"{{.*}} -> (tensor<?x2xi64>, tensor<?xi64>, tensor<2xi64>)
  func.func private @SparseSlice(%arg0: tensor<4x?xi64>, %arg1: tensor<2xi64>, %arg2: tensor<*xi64>, %arg3: tensor<*xi64>) -> (tensor<*xi64>, tensor<*xi64>, tensor<*xi64>) {
    %cst = "tf.Const"() <{value = dense<[-8, -1, -9, -5]> : tensor<4xi64>}> : () -> tensor<4xi64>
    %0:3 = "tf.SparseSlice"(%arg0, %cst, %arg1, %arg2, %arg3) {T = i64} : (tensor<4x?xi64>, tensor<4xi64>, tensor<2xi64>, tensor<*xi64>, tensor<*xi64>) -> (tensor<*xi64>, tensor<*xi64>, tensor<*xi64>)
    return %0#0, %0#1, %0#2 : tensor<*xi64>, tensor<*xi64>, tensor<*xi64>
  }

  // CHECK: "tf.StringNGrams"{{.*}} -> (tensor<?x!tf_type.string>, tensor<5xi64>)
  func.func private @StringNGrams(%arg0: tensor<7x!tf_type.string>, %arg1: tensor<5xi64>) -> (tensor<*x!tf_type.string>, tensor<*xi64>) {
    %0:2 = "tf.StringNGrams"(%arg0, %arg1) {left_pad = "<", ngram_widths = [1], pad_width = 1 : i64, preserve_short_sequences = false, right_pad = ">", separator = " "} : (tensor<7x!tf_type.string>, tensor<5xi64>) -> (tensor<*x!tf_type.string>, tensor<*xi64>)
    return %0#0, %0#1 : tensor<*x!tf_type.string>, tensor<*xi64>
  }

  // CHECK: "tf.Substr"{{.*}} -> tensor<2x!tf_type.string>
  func.func private @Substr(%arg0: tensor<2x!tf_type.string>, %arg1: tensor<i32>, %arg2: tensor<i32>) -> tensor<*x!tf_type.string> {
    %0 = "tf.Substr"(%arg0, %arg1, %arg2) {unit = "UTF8_CHAR"} : (tensor<2x!tf_type.string>, tensor<i32>, tensor<i32>) -> tensor<*x!tf_type.string>
    return %0 : tensor<*x!tf_type.string>
  }

  // CHECK: "tf.UnicodeDecode"{{.*}} -> (tensor<15xi64>, tensor<?xi32>)
  func.func private @UnicodeDecode(%arg0: tensor<14x!tf_type.string>) -> (tensor<*xi64>, tensor<*xi32>) {
    %0:2 = "tf.UnicodeDecode"(%arg0) {errors = "ignore", input_encoding = "UTF-8", replace_control_characters = true, replacement_char = 63 : i64} : (tensor<14x!tf_type.string>) -> (tensor<*xi64>, tensor<*xi32>)
    return %0#0, %0#1 : tensor<*xi64>, tensor<*xi32>
  }

  // CHECK: "tf.UnicodeEncode"{{.*}} -> tensor<3x!tf_type.string>
  func.func private @UnicodeEncode(%arg0: tensor<?xi32>, %arg1: tensor<4xi64>) -> tensor<*x!tf_type.string> {
    %0 = "tf.UnicodeEncode"(%arg0, %arg1) {errors = "replace", output_encoding = "UTF-8"} : (tensor<?xi32>, tensor<4xi64>) -> tensor<*x!tf_type.string>
    return %0 : tensor<*x!tf_type.string>
  }

  // CHECK: "tf.MutableHashTable"{{.*}} -> tensor<2x!tf_type.stringref>
  func.func @MutableHashTable() -> tensor<*x!tf_type.stringref> {
    %0 = "tf.MutableHashTable"() {key_dtype = i64, value_dtype = f32} : () -> tensor<*x!tf_type.stringref>
    return %0 : tensor<*x!tf_type.stringref>
  }

  // CHECK: "tf.LookupTableExport"{{.*}} -> (tensor<*xi64>, tensor<*xf32>)
  func.func @LookupTableExport(%arg0: tensor<3x!tf_type.stringref>) -> (tensor<*xi64>, tensor<*xf32>) {
    %0:2 = "tf.LookupTableExport"(%arg0) {Tkeys = i64, Tvalues = f32} : (tensor<3x!tf_type.stringref>) -> (tensor<*xi64>, tensor<*xf32>)
    return %0#0, %0#1 : tensor<*xi64>, tensor<*xf32>
  }
}
