// Each op is written as it is printed. Its generic form and its twin in mhlo hold the same.
// RUN: grep -v -e '^//' -e '^$' %s > %t
// RUN: tfx-opt %s | grep -v '^$' > %t.custom
// RUN: tfx-opt %s -mlir-print-op-generic | tfx-opt | grep -v '^$' > %t.generic
// RUN: tfx-opt %s -stablehlo-legalize-to-hlo | tfx-opt -hlo-legalize-to-stablehlo | grep -v '^$' > %t.twin
// RUN: diff %t %t.custom && diff %t %t.generic && diff %t %t.twin

module {
  func.func @elementwise(%arg0: tensor<3xf32>, %arg1: tensor<?xf32, #stablehlo.bounds<3>>) {
    %c = stablehlo.constant dense<7> : tensor<3xi8>
    %cst = stablehlo.constant {note} dense<1.500000e+00> : tensor<f32>
    %cst_0 = stablehlo.constant() <{value = dense<7> : tensor<3xi8>}> : () -> tensor<3x!quant.uniform<i8:f32, 5.000000e-01>>
    %cst_1 = stablehlo.constant dense_resource<__elided__> : tensor<3xf32>
    %0 = stablehlo.maximum %arg0, %arg1 : (tensor<3xf32>, tensor<?xf32, #stablehlo.bounds<3>>) -> tensor<3xf32>
    %1 = stablehlo.compare GE, %0, %arg0, TOTALORDER : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
    %2 = stablehlo.select %1, %0, %arg0 : tensor<3xi1>, tensor<3xf32>
    %3 = stablehlo.select %1, %0, %arg0 : (tensor<3xi1>, tensor<3xf32>, tensor<3xf32>) -> tensor<?xf32>
    %4 = stablehlo.complex %0, %2 : tensor<3xcomplex<f32>>
    %5 = stablehlo.reduce_precision %2, format = e5m10 : tensor<3xf32>
    %6 = stablehlo.fft %4, type = IRFFT, length = [4] : (tensor<3xcomplex<f32>>) -> tensor<4xf32>
    %7 = chlo.broadcast_add %0, %cst {broadcast_dimensions = array<i64>} : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
    %8 = chlo.zeta %0, %2 : tensor<3xf32>, tensor<3xf32> -> tensor<3xf32>
    %values, %indices = chlo.top_k(%8, k = 2) : tensor<3xf32> -> (tensor<2xf32>, tensor<2xi32>)
    return
  }
  func.func @layout(%arg0: tensor<5x6xf32>, %arg1: tensor<i32>, %arg2: tensor<f32>) {
    %0 = stablehlo.slice %arg0 [1:4, 0:6:4] : (tensor<5x6xf32>) -> tensor<3x2xf32>
    %1 = stablehlo.dynamic_slice %arg0, %arg1, %arg1, sizes = [3, 1] : (tensor<5x6xf32>, tensor<i32>, tensor<i32>) -> tensor<3x1xf32>
    %2 = stablehlo.concatenate %0, %1, dim = 1 : (tensor<3x2xf32>, tensor<3x1xf32>) -> tensor<3x3xf32>
    %3 = stablehlo.pad %2, %arg2, low = [-1, 0], high = [0, 2], interior = [0, 1] : (tensor<3x3xf32>, tensor<f32>) -> tensor<2x7xf32>
    %4 = stablehlo.cholesky %2, lower = true : tensor<3x3xf32>
    %5 = stablehlo.iota dim = 0 : tensor<2x1xi32>
    %6 = "stablehlo.gather"(%arg0, %5) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 6>}> : (tensor<5x6xf32>, tensor<2x1xi32>) -> tensor<2x6xf32>
    %7 = stablehlo.tuple %6, %arg1 : tuple<tensor<2x6xf32>, tensor<i32>>
    %8 = stablehlo.get_tuple_element %7[1] : (tuple<tensor<2x6xf32>, tensor<i32>>) -> tensor<i32>
    %9:2 = stablehlo.optimization_barrier %8, %arg2 : tensor<i32>, tensor<f32>
    stablehlo.optimization_barrier()
    return
  }
  func.func @products(%arg0: tensor<2x5x4xf32>, %arg1: tensor<2x4x6xf32>) {
    %0 = stablehlo.dot_general %arg0, %arg1, batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = [HIGH, DEFAULT] : (tensor<2x5x4xf32>, tensor<2x4x6xf32>) -> tensor<2x5x6xf32>
    %1 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [0, 2] x [0, 1], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<2x5x4xf32>, tensor<2x4x6xf32>) -> tensor<5x6xf32>
    %2 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, f]x[0, i, o]->[f, b, 0], window = {stride = [2], pad = [[0, 1]], rhs_dilate = [3], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x5x4xf32>, tensor<2x4x6xf32>) -> tensor<6x2x2xf32>
    return
  }
  func.func @regions(%arg0: tensor<4xf32>, %arg1: tensor<f32>, %arg2: tensor<i1>) -> tensor<f32> {
    %0 = stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.minimum across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
    %1:2 = stablehlo.reduce(%arg0 init: %arg1), (%arg0 init: %0) across dimensions = [0] {note} : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
     reducer(%arg3: tensor<f32>, %arg5: tensor<f32>) (%arg4: tensor<f32>, %arg6: tensor<f32>)  {
      stablehlo.return %arg5, %arg4 : tensor<f32>, tensor<f32>
    }
    %2 = stablehlo.while(%iterArg = %1#1) : tensor<f32> attributes {note}
    cond {
      stablehlo.return %arg2 : tensor<i1>
    } do {
      %4 = stablehlo.custom_call @"my-step"(%iterArg) {has_side_effect = true} : (tensor<f32>) -> tensor<f32>
      stablehlo.return %4 : tensor<f32>
    }
    %3 = stablehlo.composite "mine.again" %arg0, %2, %arg2 {decomposition = @regions} : (tensor<4xf32>, tensor<f32>, tensor<i1>) -> tensor<f32>
    return %3 : tensor<f32>
  }
}
