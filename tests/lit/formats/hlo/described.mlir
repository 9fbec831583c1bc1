// RUN: rm -rf %t && mkdir %t && %python %S/Inputs/write_each.py %s %t | FileCheck %s
// These cannot run on one CPU. `scripts/check_hlo_files.py` has XLA read each, as text and as a proto.

// CHECK-LABEL: HloModule collectives, replica_count=4,
// CHECK: all-reduce(%Arg_0.1), channel_id=7, replica_groups={{[{][{]}}0,1,2},{3{{[}][}]}}, use_global_device_ids=true, to_apply=%reducer.1
// CHECK: %[[PARTS:.*]] = f32[4,6]{1,0} all-to-all(%{{.*}}), replica_groups={{.*}}, dimensions={0}
// CHECK: %[[SPLIT:.*]] = f32[2,2,6]{2,1,0} reshape(%[[PARTS]])
// CHECK: %[[MOVED:.*]] = f32[2,2,6]{2,1,0} transpose(%[[SPLIT]]), dimensions={1,0,2}
// CHECK: f32[2,12]{1,0} reshape(%[[MOVED]])
// CHECK: f32[8,12]{1,0} all-gather(%{{.*}}), replica_groups={{.*}}, dimensions={0}
// CHECK: collective-permute(%{{.*}}), source_target_pairs={{[{][{]}}0,1},{1,0{{[}][}]}}
// CHECK: domain={kind="sharding", entry={maximal device=1}, exit={replicated}}
module @collectives attributes {mhlo.num_replicas = 4 : i32} {
  func.func @main(%x: tensor<4x6xf32>) -> tensor<8x12xf32> {
    %0 = "stablehlo.all_reduce"(%x) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %most = stablehlo.maximum %a, %b : tensor<f32>
      stablehlo.return %most : tensor<f32>
    }) {replica_groups = dense<[[0, 1, 2], [3, -1, -1]]> : tensor<2x3xi64>, channel_handle = #stablehlo.channel_handle<handle = 7, type = 1>, use_global_device_ids} : (tensor<4x6xf32>) -> tensor<4x6xf32>
    %1 = "stablehlo.all_to_all"(%0) {split_dimension = 0 : i64, concat_dimension = 1 : i64, split_count = 2 : i64, replica_groups = dense<[[0, 1], [2, 3]]> : tensor<2x2xi64>} : (tensor<4x6xf32>) -> tensor<2x12xf32>
    %2 = "stablehlo.all_gather"(%1) {all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1, 2, 3]]> : tensor<1x4xi64>} : (tensor<2x12xf32>) -> tensor<8x12xf32>
    %3 = "stablehlo.collective_permute"(%2) {source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>} : (tensor<8x12xf32>) -> tensor<8x12xf32>
    %4 = "mhlo.domain"(%3) {kind = #mhlo<kind sharding>, entry_metadata = "{maximal device=1}", exit_metadata = ""} : (tensor<8x12xf32>) -> tensor<8x12xf32>
    return %4 : tensor<8x12xf32>
  }
}

// -----

// CHECK-LABEL: HloModule transfers
// CHECK: ((f32[2,3]{0,1}), token[]) infeed(%{{.*}}), infeed_config="\000\377"
// CHECK: %[[SEND:.*]] = (f32[2,3]{0,1}, u32[], token[]) send(%{{.*}}), channel_id=1, is_host_transfer=true, frontend_attributes={key="k"}, sharding={{[{][{]}}maximal device=0}, {maximal device=0}, {maximal device=0{{[}][}]}}
// CHECK: token[] send-done(%[[SEND]]), channel_id=1, is_host_transfer=true, frontend_attributes={key="k"}, sharding={maximal device=0}
// CHECK: (s32[], token[]) recv-done(
// CHECK: outfeed_shape=(s32[])
module @transfers {
  func.func @main() -> tensor<i32> {
    %start = mhlo.create_token : !mhlo.token
    %fed:2 = "mhlo.infeed"(%start) {infeed_config = "\00\FF", layout = [[0, 1]]} : (!mhlo.token) -> (tensor<2x3xf32>, !mhlo.token)
    %sent = "mhlo.send"(%fed#0, %fed#1) {channel_handle = #mhlo.channel_handle<handle = 1, type = 2>, is_host_transfer = true, mhlo.frontend_attributes = {key = "k"}, mhlo.sharding = "{maximal device=0}"} : (tensor<2x3xf32>, !mhlo.token) -> !mhlo.token
    %got:2 = "mhlo.recv"(%sent) {channel_handle = #mhlo.channel_handle<handle = 2, type = 3>, is_host_transfer = true} : (!mhlo.token) -> (tensor<i32>, !mhlo.token)
    %end = "mhlo.outfeed"(%got#0, %got#1) : (tensor<i32>, !mhlo.token) -> !mhlo.token
    return %got#0 : tensor<i32>
  }
}

// -----

// CHECK-LABEL: HloModule layouts, buffer_donor={ (0, {}) }, entry_computation_layout={(f32[2,3]{0,1}, f32[<=4]{0})->f32[2,3]{1,0}}
// CHECK: parameter(0), parameter_replication={true}
// CHECK: f32[2,3]{0,1} custom-call(%{{.*}}), custom_call_target="my \"kernel\"", operand_layout_constraints={f32[2,3]{0,1}}, custom_call_has_side_effect=true, output_to_operand_aliasing={{[{][{]}}}: (0, {})}, api_version=API_VERSION_TYPED_FFI, backend_config="{n = 1 : i32}"
module @layouts {
  func.func @main(%x: tensor<2x3xf32> {mhlo.layout_mode = "{0,1}", jax.buffer_donor = true, mhlo.is_same_data_across_replicas}, %b: tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<2x3xf32> {
    %y = stablehlo.custom_call @"my \"kernel\""(%x) {
      api_version = 4 : i32, backend_config = {n = 1 : i32}, has_side_effect = true,
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>],
      output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]
    } : (tensor<2x3xf32>) -> tensor<2x3xf32>
    return %y : tensor<2x3xf32>
  }
}

// -----

// CHECK-LABEL: HloModule rare
// CHECK: algorithm=rng_three_fry
// CHECK: distribution=rng_uniform
// CHECK: result_accuracy={mode=highest}
// CHECK: algorithm=dot_bf16_bf16_f32_x3
// CHECK: cholesky(%{{.*}}), lower=true
// CHECK: fusion(%{{.*}}), kind=kLoop, calls=%fused.1
// CHECK: lhs_ragged_dims={0}, rhs_group_dims={0}
module @rare {
  func.func @main(%state: tensor<2xui64>, %x: tensor<f32>, %w: tensor<3x2x2xf32>, %sizes: tensor<3xi32>) -> (tensor<4xui32>, tensor<2x2xf32>) {
    %bits:2 = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>)
    %shape = stablehlo.constant dense<2> : tensor<2xi64>
    %0 = stablehlo.rng %x, %x, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<2x2xf32>
    %1 = stablehlo.exponential %0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<2x2xf32>
    %2 = stablehlo.dot_general %1, %1, contracting_dims = [1] x [1], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
    %3 = stablehlo.cholesky %2, lower = true : tensor<2x2xf32>
    %4 = "mhlo.fusion"(%3) ({
    ^bb0(%a: tensor<2x2xf32>):
      %b = mhlo.erf %a : tensor<2x2xf32>
      mhlo.return %b : tensor<2x2xf32>
    }) : (tensor<2x2xf32>) -> tensor<2x2xf32>
    %5 = "mhlo.ragged_dot"(%4, %w, %sizes) {ragged_dot_dimension_numbers = #mhlo.ragged_dot<dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>, lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>} : (tensor<2x2xf32>, tensor<3x2x2xf32>, tensor<3xi32>) -> tensor<2x2xf32>
    return %bits#1, %5 : tensor<4xui32>, tensor<2x2xf32>
  }
}
