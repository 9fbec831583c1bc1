// Each function is named after a rule that it matches.

func.func @convert_to_own_type(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "stablehlo.convert"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @part_of_complex(%x: tensor<3xf32>, %y: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %whole = "stablehlo.complex"(%x, %y) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xcomplex<f32>>
  %first = "stablehlo.real"(%whole) : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  %second = "stablehlo.imag"(%whole) : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  return %first, %second : tensor<3xf32>, tensor<3xf32>
}

// -----

func.func @set_size_that_it_has(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %size = stablehlo.constant dense<3> : tensor<i32>
  %y = "stablehlo.set_dimension_size"(%x, %size) {dimension = 1 : i64} : (tensor<2x3xf32>, tensor<i32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// -----

func.func @static_iota() -> tensor<2x3xf32> {
  %shape = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %y = "stablehlo.dynamic_iota"(%shape) {iota_dimension = 1 : i64} : (tensor<2xi32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// -----

func.func @tuple_of_own_members(%x: tensor<3xf32>, %y: tensor<i32>) -> tuple<tensor<3xf32>, tensor<i32>> {
  %pair = "stablehlo.tuple"(%x, %y) : (tensor<3xf32>, tensor<i32>) -> tuple<tensor<3xf32>, tensor<i32>>
  %first = "stablehlo.get_tuple_element"(%pair) {index = 0 : i32} : (tuple<tensor<3xf32>, tensor<i32>>) -> tensor<3xf32>
  %second = "stablehlo.get_tuple_element"(%pair) {index = 1 : i32} : (tuple<tensor<3xf32>, tensor<i32>>) -> tensor<i32>
  %again = "stablehlo.tuple"(%first, %second) : (tensor<3xf32>, tensor<i32>) -> tuple<tensor<3xf32>, tensor<i32>>
  return %again : tuple<tensor<3xf32>, tensor<i32>>
}

// -----

func.func @drop_empty_parts(%x: tensor<2x3xf32>, %none: tensor<2x0xf32>, %y: tensor<2x1xf32>) -> tensor<2x4xf32> {
  %z = "stablehlo.concatenate"(%x, %none, %y) {dimension = 1 : i64} : (tensor<2x3xf32>, tensor<2x0xf32>, tensor<2x1xf32>) -> tensor<2x4xf32>
  return %z : tensor<2x4xf32>
}

// -----

func.func @reverse_nothing(%x: tensor<2x1xf32>) -> tensor<2x1xf32> {
  %y = "stablehlo.reverse"(%x) {dimensions = array<i64: 1>} : (tensor<2x1xf32>) -> tensor<2x1xf32>
  return %y : tensor<2x1xf32>
}

// -----

func.func @update_all_or_nothing(%x: tensor<3xf32>, %update: tensor<3xf32>, %start: tensor<i32>) -> tensor<3xf32> {
  %y = "stablehlo.dynamic_update_slice"(%x, %update, %start) : (tensor<3xf32>, tensor<3xf32>, tensor<i32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @constant() -> tensor<2xf32> {
  %y = "chlo.constant"() {value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @conj(%x: tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>> {
  %y = "chlo.conj"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  return %y : tensor<3xcomplex<f32>>
}

// -----

func.func @square(%x: tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>> {
  %y = "chlo.square"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  return %y : tensor<3xcomplex<f32>>
}

// -----

func.func @tan(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "chlo.tan"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @is_pos_inf() -> (tensor<4xi1>, tensor<4xi1>) {
  %x = stablehlo.constant dense<[0x7F800000, 0xFF800000, 0x7FC00000, 1.0]> : tensor<4xf32>
  %above = "chlo.is_pos_inf"(%x) : (tensor<4xf32>) -> tensor<4xi1>
  %below = "chlo.is_neg_inf"(%x) : (tensor<4xf32>) -> tensor<4xi1>
  return %above, %below : tensor<4xi1>, tensor<4xi1>
}

// -----

func.func @ragged_dot(%x: tensor<5x3xf32>, %w: tensor<2x3x4xf32>) -> tensor<5x4xf32> {
  %sizes = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %y = "chlo.ragged_dot"(%x, %w, %sizes) {ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>} : (tensor<5x3xf32>, tensor<2x3x4xf32>, tensor<2xi32>) -> tensor<5x4xf32>
  return %y : tensor<5x4xf32>
}

// -----

func.func @drop_unused_results(%p: tensor<i1>, %x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %unused, %z = "stablehlo.if"(%p) ({
    stablehlo.return %x, %y : tensor<2xf32>, tensor<2xf32>
  }, {
    stablehlo.return %y, %x : tensor<2xf32>, tensor<2xf32>
  }) : (tensor<i1>) -> (tensor<2xf32>, tensor<2xf32>)
  return %z : tensor<2xf32>
}
