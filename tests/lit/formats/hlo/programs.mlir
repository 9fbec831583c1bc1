// RUN: rm -rf %t && mkdir %t && %python %S/Inputs/write_each.py %s %t | FileCheck %s
// `scripts/check_hlo_files.py` runs each of these in XLA, as text and as a proto.

// CHECK-LABEL: HloModule broadcasts
// CHECK: %[[FLAT:.*]] = f32[3,2]{1,0} reshape(%Arg_0.1)
// CHECK: %[[TURNED:.*]] = f32[2,3]{1,0} transpose(%[[FLAT]]), dimensions={1,0}
// CHECK: f32[2,4,5,3]{3,2,1,0} broadcast(%[[TURNED]]), dimensions={0,3}
// CHECK: %[[CHOICE:.*]] = pred[3,1,2]{2,1,0} broadcast(%Arg_1.2), dimensions={}
// CHECK: select(%[[CHOICE]], %Arg_0.1,
module @broadcasts {
  func.func @main(%x: tensor<3x1x2xf32>, %p: tensor<i1>) -> (tensor<2x4x5x3xf32>, tensor<3x1x2xf32>, tensor<2x3x1x2xf32>) {
    %wide = stablehlo.broadcast_in_dim %x, dims = [3, 1, 0] : (tensor<3x1x2xf32>) -> tensor<2x4x5x3xf32>
    %low = stablehlo.constant dense<-0.25> : tensor<f32>
    %high = stablehlo.constant dense<0.5> : tensor<3x1x2xf32>
    %held = stablehlo.clamp %low, %x, %high : (tensor<f32>, tensor<3x1x2xf32>, tensor<3x1x2xf32>) -> tensor<3x1x2xf32>
    %chosen = stablehlo.select %p, %x, %held : tensor<i1>, tensor<3x1x2xf32>
    %twice = stablehlo.broadcast %held, sizes = [2] : (tensor<3x1x2xf32>) -> tensor<2x3x1x2xf32>
    return %wide, %chosen, %twice : tensor<2x4x5x3xf32>, tensor<3x1x2xf32>, tensor<2x3x1x2xf32>
  }
}

// -----

// CHECK-LABEL: HloModule elements
// CHECK: pred[8]{0} or(
// CHECK: %[[REAL:.*]] = f32[8]{0} real(
// CHECK: s32[8]{0} convert(%[[REAL]])
// CHECK: direction=LT, type=TOTALORDER
// CHECK: reduce-precision(%{{.*}}), exponent_bits=5, mantissa_bits=3
module @elements {
  func.func @main(%p: tensor<8xi1>, %q: tensor<8xi1>, %x: tensor<8xf32>, %y: tensor<8xf32>) -> (tensor<8xi1>, tensor<8xi32>, tensor<8xi1>, tensor<8xf32>, tensor<8x4xui8>) {
    %either = stablehlo.add %p, %q : tensor<8xi1>
    %z = stablehlo.complex %x, %y : tensor<8xcomplex<f32>>
    %whole = stablehlo.convert %z : (tensor<8xcomplex<f32>>) -> tensor<8xi32>
    %less = stablehlo.compare LT, %x, %y, TOTALORDER : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xi1>
    %coarse = stablehlo.reduce_precision %x, format = e5m3 : tensor<8xf32>
    %bytes = stablehlo.bitcast_convert %x : (tensor<8xf32>) -> tensor<8x4xui8>
    return %either, %whole, %less, %coarse, %bytes : tensor<8xi1>, tensor<8xi32>, tensor<8xi1>, tensor<8xf32>, tensor<8x4xui8>
  }
}

// -----

// What a region captures joins the operands, but a small constant is copied in.
// CHECK-LABEL: HloModule flow
// CHECK: %condition.1 (arg_tuple.{{[0-9]+}}: (s32[], f32[2], f32[2])) -> pred[] {
// CHECK: s32[] constant(3)
// CHECK: conditional(%{{.*}}), true_computation=%branch.2, false_computation=%branch.3
// CHECK: while(%{{.*}}), body=%body.4, condition=%condition.1
// CHECK: conditional(%{{.*}}), branch_computations={%branch.5, %branch.6}
module @flow {
  func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>, %i: tensor<i32>) -> (tensor<2xf32>, tensor<2xf32>) {
    %zero = stablehlo.constant dense<0> : tensor<i32>
    %one = stablehlo.constant dense<1> : tensor<i32>
    %three = stablehlo.constant dense<3> : tensor<i32>
    %last:2 = stablehlo.while(%n = %zero, %sum = %x) : tensor<i32>, tensor<2xf32>
    cond {
      %more = stablehlo.compare LT, %n, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    } do {
      %second = stablehlo.compare EQ, %n, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %changed = "stablehlo.if"(%second) ({
        %product = stablehlo.multiply %sum, %y : tensor<2xf32>
        stablehlo.return %product : tensor<2xf32>
      }, {
        %negated = stablehlo.negate %sum : tensor<2xf32>
        stablehlo.return %negated : tensor<2xf32>
      }) : (tensor<i1>) -> tensor<2xf32>
      %next = stablehlo.add %n, %one : tensor<i32>
      stablehlo.return %next, %changed : tensor<i32>, tensor<2xf32>
    }
    %picked = "stablehlo.case"(%i) ({
      stablehlo.return %y : tensor<2xf32>
    }, {
      %fixed = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
      stablehlo.return %fixed : tensor<2xf32>
    }) : (tensor<i32>) -> tensor<2xf32>
    %kept:2 = stablehlo.optimization_barrier %last#1, %picked : tensor<2xf32>, tensor<2xf32>
    return %kept#0, %kept#1 : tensor<2xf32>, tensor<2xf32>
  }
}

// -----

// CHECK-LABEL: HloModule calls
// CHECK: %swap_them.1 (
// CHECK-NOT: %unused
// CHECK: call(%Arg_0.{{[0-9]+}}, %Arg_1.{{[0-9]+}}), to_apply=%swap_them.1
// CHECK: to_apply=%less.2, is_composite=true, frontend_attributes={composite.attributes="{why = \"x\"}",composite.name="my.less",composite.version="0"}
module @calls {
  func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
    %a:2 = call @"swap them"(%x, %y) : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
    %b:2 = stablehlo.composite "my.swap" %a#0, %x {decomposition = @"swap them"} : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
    %c = stablehlo.composite "my.less" %b#0, %b#1 {composite_attributes = {why = "x"}, decomposition = @less} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    return %c : tensor<2xf32>
  }
  func.func private @less(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
    %difference = stablehlo.subtract %x, %y : tensor<2xf32>
    return %difference : tensor<2xf32>
  }
  func.func private @"swap them"(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
    return %y, %x : tensor<2xf32>, tensor<2xf32>
  }
  func.func private @unused() {
    return
  }
}

// -----

// CHECK-LABEL: HloModule windows
// CHECK: window={size=3x2 stride=2x1 pad=1_0x-1_2 lhs_dilate=1x2 rhs_dilate=2x1 rhs_reversal=1x0}, dim_labels=f0b1_1oi0->01fb, feature_group_count=2, operand_precision={highest,default}
// CHECK: %[[WIDE:.*]] = f32[4,7,2,5]{3,2,1,0} convert(
// CHECK: reduce(%[[WIDE]], %{{.*}}), dimensions={3,1}, to_apply=%reducer
// CHECK: window={size=1x2x1x3 stride=1x2x1x1 pad=0_0x0_1x0_0x0_0}, to_apply=%reducer
// CHECK: select-and-scatter(%{{.*}}), window={{.*}}, select=%select.{{[0-9]+}}, scatter=%scatter
module @windows {
  func.func @main(%x: tensor<4x7x2x5xf32>, %w: tensor<2x6x2x3xf32>, %h: tensor<4x7x2x5xf16>) -> (tensor<2x9x6x2xf32>, tensor<4x2xf32>, tensor<4x7x2x5xf32>) {
    %y = stablehlo.convolution(%x, %w) dim_numbers = [f, 0, b, 1]x[1, o, i, 0]->[0, 1, f, b],
      window = {stride = [2, 1], pad = [[1, 0], [-1, 2]], lhs_dilate = [1, 2], rhs_dilate = [2, 1], reverse = [true, false]}
      {batch_group_count = 1 : i64, feature_group_count = 2 : i64, precision_config = [#stablehlo<precision HIGHEST>, #stablehlo<precision DEFAULT>]}
      : (tensor<4x7x2x5xf32>, tensor<2x6x2x3xf32>) -> tensor<2x9x6x2xf32>
    %none = stablehlo.constant dense<0.0> : tensor<f16>
    %total = "stablehlo.reduce"(%h, %none) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %sum = stablehlo.add %a, %b : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) {dimensions = array<i64: 3, 1>} : (tensor<4x7x2x5xf16>, tensor<f16>) -> tensor<4x2xf32>
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %pooled = "stablehlo.reduce_window"(%x, %zero) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %sum = stablehlo.add %a, %b : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) {window_dimensions = array<i64: 1, 2, 1, 3>, window_strides = array<i64: 1, 2, 1, 1>, padding = dense<[[0, 0], [0, 1], [0, 0], [0, 0]]> : tensor<4x2xi64>} : (tensor<4x7x2x5xf32>, tensor<f32>) -> tensor<4x4x2x3xf32>
    %back = "stablehlo.select_and_scatter"(%x, %pooled, %zero) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %first = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %first : tensor<i1>
    }, {
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %sum = stablehlo.add %a, %b : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) {window_dimensions = array<i64: 1, 2, 1, 3>, window_strides = array<i64: 1, 2, 1, 1>, padding = dense<[[0, 0], [0, 1], [0, 0], [0, 0]]> : tensor<4x2xi64>} : (tensor<4x7x2x5xf32>, tensor<4x4x2x3xf32>, tensor<f32>) -> tensor<4x7x2x5xf32>
    return %y, %total, %back : tensor<2x9x6x2xf32>, tensor<4x2xf32>, tensor<4x7x2x5xf32>
  }
}

// -----

// CHECK-LABEL: HloModule indexing
// CHECK: offset_dims={1,4}, collapsed_slice_dims={2}, start_index_map={2}, operand_batching_dims={0}, start_indices_batching_dims={0}, index_vector_dim=3, slice_sizes={1,3,1,5}
// CHECK: update_window_dims={1,2,3}, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, unique_indices=true
// CHECK: dynamic_slice_sizes={1,2,2,2}
// CHECK: slice={[0:1], [0:2], [1:2], [0:2:2]}
// CHECK: padding=0_1_0x-1_0_2x0_0_0x2_0_0
// CHECK: sort(%{{.*}}), dimensions={3}, is_stable=true
module @indexing {
  func.func @main(%x: tensor<2x3x4x5xf32>, %u: tensor<1x3x4x5xf32>, %i: tensor<i32>) -> (tensor<2x3x1x2x5xf32>, tensor<2x3x1x3xf32>, tensor<2x3x4x5xi32>) {
    %at = stablehlo.constant dense<[[[3, 0]], [[1, 2]]]> : tensor<2x1x2xi32>
    %taken = "stablehlo.torch_index_select"(%x, %at) {dim = 2 : i64, batch_dims = 1 : i64} : (tensor<2x3x4x5xf32>, tensor<2x1x2xi32>) -> tensor<2x3x1x2x5xf32>
    %row = stablehlo.constant dense<1> : tensor<1x1xi32>
    %put = "stablehlo.scatter"(%x, %row, %u) ({
    ^bb0(%old: tensor<f32>, %new: tensor<f32>):
      %less = stablehlo.subtract %old, %new : tensor<f32>
      stablehlo.return %less : tensor<f32>
    }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1, 2, 3], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = true} : (tensor<2x3x4x5xf32>, tensor<1x1xi32>, tensor<1x3x4x5xf32>) -> tensor<2x3x4x5xf32>
    %part = stablehlo.dynamic_slice %put, %i, %i, %i, %i, sizes = [1, 2, 2, 2] : (tensor<2x3x4x5xf32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<1x2x2x2xf32>
    %few = stablehlo.slice %part [0:1, 0:2, 1:2, 0:2:2] : (tensor<1x2x2x2xf32>) -> tensor<1x2x1x1xf32>
    %seven = stablehlo.constant dense<7.0> : tensor<f32>
    %padded = stablehlo.pad %few, %seven, low = [0, -1, 0, 2], high = [1, 0, 0, 0], interior = [0, 2, 0, 0] : (tensor<1x2x1x1xf32>, tensor<f32>) -> tensor<2x3x1x3xf32>
    %places = stablehlo.iota dim = 3 : tensor<2x3x4x5xi32>
    %sorted:2 = "stablehlo.sort"(%put, %places) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<i32>, %d: tensor<i32>):
      %first = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %first : tensor<i1>
    }) {is_stable = true} : (tensor<2x3x4x5xf32>, tensor<2x3x4x5xi32>) -> (tensor<2x3x4x5xf32>, tensor<2x3x4x5xi32>)
    return %taken, %padded, %sorted#1 : tensor<2x3x1x2x5xf32>, tensor<2x3x1x3xf32>, tensor<2x3x4x5xi32>
  }
}

// -----

// CHECK-LABEL: HloModule einsums
// CHECK: %[[PRODUCT:.*]] = f32[2,3,5]{2,1,0} dot(%Arg_0.1, %Arg_1.2), lhs_batch_dims={0}, lhs_contracting_dims={2}, rhs_batch_dims={0}, rhs_contracting_dims={1}
// CHECK: transpose(%[[PRODUCT]]), dimensions={2,0,1}
module @einsums {
  func.func @main(%x: tensor<2x3x4xf32>, %y: tensor<2x4x5xf32>, %z: tensor<1x4x4xf32>) -> (tensor<5x2x3xf32>, tensor<2x3x4xf32>, tensor<5xf32>, tensor<4xf32>) {
    %a = stablehlo.einsum %x, %y, config = "bij,bjk->kbi" : (tensor<2x3x4xf32>, tensor<2x4x5xf32>) -> tensor<5x2x3xf32>
    %b = stablehlo.einsum %x, %z, config = "...ij,...jk" : (tensor<2x3x4xf32>, tensor<1x4x4xf32>) -> tensor<2x3x4xf32>
    %c = stablehlo.einsum %z, %y, config = "ajj,bjk->k" : (tensor<1x4x4xf32>, tensor<2x4x5xf32>) -> tensor<5xf32>
    %d = stablehlo.unary_einsum %z, config = "aii->i" : (tensor<1x4x4xf32>) -> tensor<4xf32>
    return %a, %b, %c, %d : tensor<5x2x3xf32>, tensor<2x3x4xf32>, tensor<5xf32>, tensor<4xf32>
  }
}

// -----

// CHECK-LABEL: HloModule algebra
// CHECK: fft_type=RFFT, fft_length={4}
// CHECK: left_side=true, lower=true, unit_diagonal=true, transpose_a=TRANSPOSE
// CHECK: batch-norm-training(%{{.*}}), epsilon=0.25, feature_index=1
// CHECK: topk(%{{.*}}), k=2, largest=true
module @algebra {
  func.func @main(%x: tensor<4x4xf32>, %v: tensor<4xf32>) -> (tensor<4x3xcomplex<f32>>, tensor<4x4xf32>, tensor<4xf32>, tensor<4x2xi32>) {
    %spectrum = stablehlo.fft %x, type = RFFT, length = [4] : (tensor<4x4xf32>) -> tensor<4x3xcomplex<f32>>
    %solved = "stablehlo.triangular_solve"(%x, %x) {left_side = true, lower = true, unit_diagonal = true, transpose_a = #stablehlo<transpose TRANSPOSE>} : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %normal:3 = "stablehlo.batch_norm_training"(%x, %v, %v) {epsilon = 0.25 : f32, feature_index = 1 : i64} : (tensor<4x4xf32>, tensor<4xf32>, tensor<4xf32>) -> (tensor<4x4xf32>, tensor<4xf32>, tensor<4xf32>)
    %product = stablehlo.dot %normal#0, %v : (tensor<4x4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %top:2 = mhlo.topk(%x, k = 2) : tensor<4x4xf32> -> (tensor<4x2xf32>, tensor<4x2xi32>)
    return %spectrum, %solved, %product, %top#1 : tensor<4x3xcomplex<f32>>, tensor<4x4xf32>, tensor<4xf32>, tensor<4x2xi32>
  }
}

// -----

// CHECK-LABEL: HloModule sharded, input_output_alias={ {}: (0, {}, may-alias) }, num_partitions=2,
// CHECK: parameter(0), sharding={devices=[2,1]0,1}
// CHECK: parameter(1), sharding={devices=[1,2]0,1}
// CHECK: custom_call_target="Sharding", sharding={devices=[1,1,2]0,1 last_tile_dim_replicate}, metadata={op_type="XlaSharding" op_name="a \"b\"/\303\251"}
// CHECK: ROOT {{.*}}, sharding={devices=[2,1]0,1}
module @sharded attributes {mhlo.num_partitions = 2 : i32} {
  func.func @main(%x: tensor<4x6xf32> {mhlo.sharding = "{devices=[2,1]<=[2]}", tf.aliasing_output = 0 : i32}, %w: tensor<6x6xf32> {mhlo.sharding = "\08\03\1A\02\01\02\22\02\00\01"}) -> (tensor<4x6xf32> {mhlo.sharding = "{devices=[2,1]0,1}"}) {
    %y = stablehlo.dot %x, %w : (tensor<4x6xf32>, tensor<6x6xf32>) -> tensor<4x6xf32>
    %z = stablehlo.custom_call @Sharding(%y) {mhlo.sharding = "{devices=[1,1,2]0,1 last_tile_dim_replicate}"} : (tensor<4x6xf32>) -> tensor<4x6xf32> loc(fused["XlaSharding:", "a \"b\"/é"])
    return %z : tensor<4x6xf32>
  }
}
