// Each function is named after a rule that it matches.

func.func @and_false(%x: tensor<3xi1>) -> tensor<2x3xi1> {
  %no = "tf.Const"() {value = dense<false> : tensor<2x3xi1>} : () -> tensor<2x3xi1>
  %y = "tf.LogicalAnd"(%no, %x) : (tensor<2x3xi1>, tensor<3xi1>) -> tensor<2x3xi1>
  return %y : tensor<2x3xi1>
}

// -----

func.func @cancel_reciprocals(%x: tensor<3xf32>) -> tensor<3xf32> {
  %inverse = "tf.Reciprocal"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  %y = "tf.Reciprocal"(%inverse) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @divide_nonzero_by_root(%x: tensor<3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %size = "tf.Abs"(%y) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %root = "tf.Sqrt"(%size) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %z = "tf.Xdivy"(%x, %root) : (tensor<3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %z : tensor<2x3xf32>
}

// -----

func.func @slope_of_one(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "tf.LeakyRelu"(%x) {alpha = 1.0 : f32} : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @erase_true_assertion(%x: tensor<3xf32>) -> tensor<3xf32> {
  %yes = "tf.Const"() {value = dense<true> : tensor<i1>} : () -> tensor<i1>
  "tf.Assert"(%yes, %x) : (tensor<i1>, tensor<3xf32>) -> ()
  %y = "tf.Neg"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @cast_to_same_type(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "tf.Cast"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @drop_repeated_operand(%x: tensor<3xi1>) -> tensor<3xi1> {
  %y = "tf.LogicalAnd"(%x, %x) : (tensor<3xi1>, tensor<3xi1>) -> tensor<3xi1>
  return %y : tensor<3xi1>
}

// -----

func.func @broadcast_integer_splat() -> tensor<2x3xi32> {
  %seven = "tf.Const"() {value = dense<7> : tensor<3xi32>} : () -> tensor<3xi32>
  %shape = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.BroadcastTo"(%seven, %shape) : (tensor<3xi32>, tensor<2xi32>) -> tensor<2x3xi32>
  return %y : tensor<2x3xi32>
}

// -----

func.func @merge_transposes(%x: tensor<2x3x4xf32>) -> tensor<3x2x4xf32> {
  %first = "tf.Const"() {value = dense<[1, 2, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %second = "tf.Const"() {value = dense<[0, 2, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %y = "tf.Transpose"(%x, %first) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<3x4x2xf32>
  %z = "tf.Transpose"(%y, %second) : (tensor<3x4x2xf32>, tensor<3xi32>) -> tensor<3x2x4xf32>
  return %z : tensor<3x2x4xf32>
}

// -----

func.func @pad_as_same(%x: tensor<1x6x5x2xf32>, %w: tensor<3x3x2x2xf32>) -> tensor<1x3x3x2xf32> {
  %widths = "tf.Const"() {value = dense<[[0, 0], [0, 1], [1, 1], [0, 0]]> : tensor<4x2xi32>} : () -> tensor<4x2xi32>
  %padded = "tf.Pad"(%x, %widths) : (tensor<1x6x5x2xf32>, tensor<4x2xi32>) -> tensor<1x7x7x2xf32>
  %y = "tf.Conv2D"(%padded, %w) {padding = "VALID", strides = [1, 2, 2, 1]} : (tensor<1x7x7x2xf32>, tensor<3x3x2x2xf32>) -> tensor<1x3x3x2xf32>
  return %y : tensor<1x3x3x2xf32>
}

// -----

func.func @reshape_to_own_shape(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %shape = "tf.Shape"(%x) : (tensor<?x?xf32>) -> tensor<2xi32>
  %y = "tf.Reshape"(%x, %shape) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

// -----

func.func @transpose_by_flag(%x: tensor<2x3xf32>, %w: tensor<2x4xf32>) -> tensor<3x4xf32> {
  %order = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %flipped = "tf.Transpose"(%x, %order) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %y = "tf.MatMul"(%flipped, %w) : (tensor<3x2xf32>, tensor<2x4xf32>) -> tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}

// -----

func.func @constant_range() -> tensor<4xi32> {
  %start = "tf.Const"() {value = dense<9> : tensor<i32>} : () -> tensor<i32>
  %limit = "tf.Const"() {value = dense<-2> : tensor<i32>} : () -> tensor<i32>
  %step = "tf.Const"() {value = dense<-3> : tensor<i32>} : () -> tensor<i32>
  %y = "tf.Range"(%start, %limit, %step) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<4xi32>
  return %y : tensor<4xi32>
}

// -----

func.func @empty_is_zeros() -> tensor<2x3xf32> {
  %shape = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.Empty"(%shape) {init = true} : (tensor<2xi32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// -----

func.func @repack_shape(%x: tensor<?x8xf32>) -> tensor<2xi32> {
  %zero = "tf.Const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %one = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %eight = "tf.Const"() {value = dense<8> : tensor<i32>} : () -> tensor<i32>
  %shape = "tf.Shape"(%x) : (tensor<?x8xf32>) -> tensor<2xi32>
  %batch = "tf.StridedSlice"(%shape, %zero, %one, %one) {shrink_axis_mask = 1 : i64} : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
  %y = "tf.Pack"(%batch, %eight) {axis = 0 : i64} : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}

// -----

func.func @shape_of_one(%x: tensor<?x8xf32>) -> tensor<2xi32> {
  %y = "tf.ShapeN"(%x) : (tensor<?x8xf32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}

// -----

func.func @unpack_packed(%x: tensor<3xf32>, %y: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %both = "tf.Pack"(%x, %y) {axis = 1 : i64} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3x2xf32>
  %first, %second = "tf.Unpack"(%both) {axis = 1 : i64} : (tensor<3x2xf32>) -> (tensor<3xf32>, tensor<3xf32>)
  return %first, %second : tensor<3xf32>, tensor<3xf32>
}

// -----

func.func @gather_from_unchanged_list(%x: tensor<3x2xf32>) -> tensor<2xf32> {
  %shape = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %row = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %list = "tf.TensorListFromTensor"(%x, %shape) : (tensor<3x2xf32>, tensor<1xi32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %y = "tf.TensorListGetItem"(%list, %row, %shape) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<1xi32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @shape_of_fill(%sizes: tensor<2xi32>, %x: tensor<f32>) -> tensor<2xi32> {
  %positive = "tf.Abs"(%sizes) : (tensor<2xi32>) -> tensor<2xi32>
  %filled = "tf.Fill"(%positive, %x) : (tensor<2xi32>, tensor<f32>) -> tensor<?x?xf32>
  %y = "tf.Shape"(%filled) : (tensor<?x?xf32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}

// -----

func.func @matrix_diagonal(%x: tensor<2x3xf32>) -> tensor<2x3x3xf32> {
  %main = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %zero = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %y = "tf.MatrixDiagV2"(%x, %main, %any, %any, %zero) : (tensor<2x3xf32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<f32>) -> tensor<2x3x3xf32>
  return %y : tensor<2x3x3xf32>
}

// -----

func.func @split_equally(%x: tensor<2x4xi64>) -> (tensor<2x2xi64>, tensor<2x2xi64>) {
  %axis = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %left, %right = "tf.Split"(%axis, %x) : (tensor<i32>, tensor<2x4xi64>) -> (tensor<2x2xi64>, tensor<2x2xi64>)
  return %left, %right : tensor<2x2xi64>, tensor<2x2xi64>
}

// -----

func.func @transpose_runs(%x: tensor<2x3x1x2x2x1x2xf32>) -> tensor<2x2x2x1x2x3x1xf32> {
  %order = "tf.Const"() {value = dense<[6, 3, 4, 2, 0, 1, 5]> : tensor<7xi32>} : () -> tensor<7xi32>
  %y = "tf.Transpose"(%x, %order) : (tensor<2x3x1x2x2x1x2xf32>, tensor<7xi32>) -> tensor<2x2x2x1x2x3x1xf32>
  return %y : tensor<2x2x2x1x2x3x1xf32>
}

// -----

func.func @multiply_merged_batches(%x: tensor<2x1x2x2x3x2xf32>, %w: tensor<3x1x1x3x4xf32>) -> tensor<2x3x2x2x2x4xf32> {
  %y = "tf.BatchMatMulV2"(%x, %w) {adj_x = true} : (tensor<2x1x2x2x3x2xf32>, tensor<3x1x1x3x4xf32>) -> tensor<2x3x2x2x2x4xf32>
  return %y : tensor<2x3x2x2x2x4xf32>
}

// -----

func.func @move_before_fake_quantization(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %low = "tf.Const"() {value = dense<-1.0> : tensor<f32>} : () -> tensor<f32>
  %high = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %order = "tf.Const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %rounded = "tf.FakeQuantWithMinMaxVars"(%x, %low, %high) : (tensor<2x3xf32>, tensor<f32>, tensor<f32>) -> tensor<2x3xf32>
  %y = "tf.Transpose"(%rounded, %order) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// -----

func.func @dequantize_before_identity(%x: tensor<3xf32>) -> tensor<3xf32> {
  %levels = "quantization.qcast"(%x) : (tensor<3xf32>) -> tensor<3x!quant.uniform<i8:f32, 0.05:3>>
  %stored = "quantization.scast"(%levels) : (tensor<3x!quant.uniform<i8:f32, 0.05:3>>) -> tensor<3xi8>
  %same = "tf.Identity"(%stored) : (tensor<3xi8>) -> tensor<3xi8>
  %again = "quantization.scast"(%same) : (tensor<3xi8>) -> tensor<3x!quant.uniform<i8:f32, 0.05:3>>
  %y = "quantization.dcast"(%again) : (tensor<3x!quant.uniform<i8:f32, 0.05:3>>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @dynamic_slice(%x: tensor<3x4xf32>, %starts: tensor<2xi32>) -> tensor<2x2xf32> {
  %sizes = "tf.Const"() {value = dense<[2, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.XlaDynamicSlice"(%x, %starts, %sizes) : (tensor<3x4xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// -----

func.func @product_in_floats(%x: tensor<1x4x4x2xi8>, %w: tensor<2x2x2x2xi8>) -> tensor<1x4x4x4xi32> {
  %zero = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %wide = "tf.Cast"(%x) : (tensor<1x4x4x2xi8>) -> tensor<1x4x4x2xi32>
  %centred = "tf.Sub"(%wide, %zero) : (tensor<1x4x4x2xi32>, tensor<i32>) -> tensor<1x4x4x2xi32>
  %image = "tf.Cast"(%centred) : (tensor<1x4x4x2xi32>) -> tensor<1x4x4x2xf32>
  %taps = "tf.Cast"(%w) : (tensor<2x2x2x2xi8>) -> tensor<2x2x2x2xi32>
  %filter = "tf.Cast"(%taps) : (tensor<2x2x2x2xi32>) -> tensor<2x2x2x2xf32>
  %sums = "tf.DepthwiseConv2dNative"(%image, %filter) {padding = "SAME", strides = [1, 1, 1, 1]} : (tensor<1x4x4x2xf32>, tensor<2x2x2x2xf32>) -> tensor<1x4x4x4xf32>
  %y = "tf.Cast"(%sums) : (tensor<1x4x4x4xf32>) -> tensor<1x4x4x4xi32>
  return %y : tensor<1x4x4x4xi32>
}

// -----

func.func @round_once(%x: tensor<8xf32>) -> tensor<8xf32> {
  %fine = "quantization.qcast"(%x) {volatile} : (tensor<8xf32>) -> tensor<8x!quant.uniform<i8:f32, 0.03>>
  %coarse = "quantization.qcast"(%fine) : (tensor<8x!quant.uniform<i8:f32, 0.03>>) -> tensor<8x!quant.uniform<i8:f32, 0.04>>
  %y = "quantization.dcast"(%coarse) : (tensor<8x!quant.uniform<i8:f32, 0.04>>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----

func.func @exp_minus_one(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "tf.Expm1"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @zeros_like(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %y = "tf.ZerosLike"(%x) : (tensor<?x3xf32>) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}

// -----

func.func @drop_output_shapes(%p: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tf.If"(%p, %x) {then_branch = @same, else_branch = @same, is_stateless = true, output_shapes = [#tf_type.shape<2>]} : (tensor<i1>, tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @same(%x: tensor<2xf32>) -> tensor<2xf32> {
  return %x : tensor<2xf32>
}
