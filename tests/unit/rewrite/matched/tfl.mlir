// Each function is named after a rule that it matches.

func.func @leaky_relu_by_select(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %slope = arith.constant dense<0.3> : tensor<f32>
  %leak = "tfl.mul"(%x, %slope) {fused_activation_function = "NONE"} : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %above = "tfl.greater"(%x, %zero) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xi1>
  %y = "tfl.select"(%above, %x, %leak) : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// -----

func.func @maximum_with_zero(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %y = "tfl.maximum"(%x, %zero) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// -----

func.func @relu_of_squared_difference(%x: tensor<2x3xf32>, %y: tensor<3xf32>) -> tensor<2x3xf32> {
  %squares = "tfl.squared_difference"(%x, %y) : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %z = "tfl.relu"(%squares) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %z : tensor<2x3xf32>
}

// -----

func.func @join_reshapes_around_dense(%x: tensor<24xf32>, %w: tensor<5x4xf32>, %b: tensor<5xf32>) -> tensor<2x3x5xf32> {
  %rows = arith.constant dense<[6, 4]> : tensor<2xi32>
  %shape = arith.constant dense<[2, 3, 5]> : tensor<3xi32>
  %flat = "tfl.reshape"(%x, %rows) : (tensor<24xf32>, tensor<2xi32>) -> tensor<6x4xf32>
  %y = "tfl.fully_connected"(%flat, %w, %b) {fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<6x4xf32>, tensor<5x4xf32>, tensor<5xf32>) -> tensor<6x5xf32>
  %z = "tfl.reshape"(%y, %shape) : (tensor<6x5xf32>, tensor<3xi32>) -> tensor<2x3x5xf32>
  return %z : tensor<2x3x5xf32>
}

// -----

func.func @keep_dimensions_before_reshape(%x: tensor<2x3x4xf32>, %w: tensor<5x4xf32>, %b: tensor<5xf32>) -> tensor<3x10xf32> {
  %shape = arith.constant dense<[3, 10]> : tensor<2xi32>
  %y = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<2x3x4xf32>, tensor<5x4xf32>, tensor<5xf32>) -> tensor<6x5xf32>
  %z = "tfl.reshape"(%y, %shape) : (tensor<6x5xf32>, tensor<2xi32>) -> tensor<3x10xf32>
  return %z : tensor<3x10xf32>
}

// -----

func.func @squeeze_before_dense(%x: tensor<1x3x4xf32>, %w: tensor<5x4xf32>, %b: tensor<5xf32>) -> tensor<3x5xf32> {
  %rows = arith.constant dense<[3, 4]> : tensor<2xi32>
  %flat = "tfl.reshape"(%x, %rows) : (tensor<1x3x4xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  %y = "tfl.fully_connected"(%flat, %w, %b) {fused_activation_function = "NONE", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<3x4xf32>, tensor<5x4xf32>, tensor<5xf32>) -> tensor<3x5xf32>
  return %y : tensor<3x5xf32>
}

// -----

func.func @expand_dims_as_reshape(%x: tensor<2x3xf32>) -> tensor<2x1x3xf32> {
  %axis = arith.constant dense<-2> : tensor<i32>
  %y = "tfl.expand_dims"(%x, %axis) : (tensor<2x3xf32>, tensor<i32>) -> tensor<2x1x3xf32>
  return %y : tensor<2x1x3xf32>
}

// -----

func.func @keep_rank(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = "tfl.squeeze"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// -----

func.func @keep_shape(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %shape = arith.constant dense<[-1, 3]> : tensor<2xi32>
  %y = "tfl.reshape"(%x, %shape) : (tensor<?x3xf32>, tensor<2xi32>) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}

// -----

func.func @keep_type(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %y = "tfl.cast"(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// -----

func.func @update_whole(%x: tensor<2x3xf32>, %update: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %start = arith.constant dense<[1, 2]> : tensor<2xi32>
  %y = "tfl.dynamic_update_slice"(%x, %update, %start) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// -----

func.func @matmul_with_quantized_weights(%x: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %order = arith.constant dense<[1, 0]> : tensor<2xi32>
  %w = "tfl.pseudo_qconst"() {qtype = tensor<2x3x!quant.uniform<i8:f32, 0.5>>, value = dense<[[1, -2, 3], [4, 5, -6]]> : tensor<2x3xi8>} : () -> tensor<2x3x!quant.uniform<i8:f32, 0.5>>
  %flipped = "tfl.transpose"(%w, %order) : (tensor<2x3x!quant.uniform<i8:f32, 0.5>>, tensor<2xi32>) -> tensor<3x2x!quant.uniform<i8:f32, 0.5>>
  %y = "tfl.batch_matmul"(%x, %flipped) {adj_x = false, adj_y = false} : (tensor<2x3xf32>, tensor<3x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// -----

func.func @transpose_as_adjoint(%x: tensor<2x3x4xf32>, %w: tensor<2x3x5xf32>) -> tensor<2x4x5xf32> {
  %order = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
  %flipped = "tfl.transpose"(%x, %order) : (tensor<2x3x4xf32>, tensor<3xi32>) -> tensor<2x4x3xf32>
  %y = "tfl.batch_matmul"(%flipped, %w) {adj_x = false, adj_y = false} : (tensor<2x4x3xf32>, tensor<2x3x5xf32>) -> tensor<2x4x5xf32>
  return %y : tensor<2x4x5xf32>
}

// -----

func.func @transpose_of_matmul(%x: tensor<2x3x4xf32>, %w: tensor<2x5x4xf32>) -> tensor<2x5x3xf32> {
  %order = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
  %y = "tfl.batch_matmul"(%x, %w) {adj_x = false, adj_y = true} : (tensor<2x3x4xf32>, tensor<2x5x4xf32>) -> tensor<2x3x5xf32>
  %z = "tfl.transpose"(%y, %order) : (tensor<2x3x5xf32>, tensor<3xi32>) -> tensor<2x5x3xf32>
  return %z : tensor<2x5x3xf32>
}

// -----

func.func @unary_before_move(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %shape = arith.constant dense<[3, 2]> : tensor<2xi32>
  %moved = "tfl.reshape"(%x, %shape) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %y = "tfl.relu"(%moved) : (tensor<3x2xf32>) -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}
