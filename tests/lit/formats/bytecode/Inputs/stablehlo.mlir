// What `vhlo` holds in another form than StableHLO does. scripts/check_artifacts.py gives it to jaxlib.

func.func @products(%x: tensor<2x4xf32>, %image: tensor<1x4x4x2xf32>, %kernel: tensor<2x2x2x2xf32>, %pads: tensor<2x2xi64>) {
  %0 = stablehlo.dot_general %x, %x, batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [HIGH, DEFAULT] : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2xf32>
  %1 = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {} {batch_group_count = 1, feature_group_count = 1} : (tensor<1x4x4x2xf32>, tensor<2x2x2x2xf32>) -> tensor<1x3x3x2xf32>
  %2 = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [2, 1], pad = [[0, 0], [1, 0]], lhs_dilate = [1, 1], reverse = [true, false]} {batch_group_count = 1, feature_group_count = 1} : (tensor<1x4x4x2xf32>, tensor<2x2x2x2xf32>) -> tensor<1x2x4x2xf32>
  %3 = "stablehlo.dynamic_conv"(%image, %kernel, %pads) {dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]>, batch_group_count = 1, feature_group_count = 1} : (tensor<1x4x4x2xf32>, tensor<2x2x2x2xf32>, tensor<2x2xi64>) -> tensor<1x?x?x2xf32>
  return
}

// -----

func.func @algorithm(%x: tensor<4xf32>) {
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0], algorithm = <lhs_precision_type = f8E5M2, rhs_precision_type = f8E5M2, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = true> : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
  %1 = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @accuracy(%x: tensor<4xf32>) {
  %0 = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<atol = 1.0e-05, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4xf32>
  return
}

// -----

func.func @calls(%x: tensor<4xf32> {my.note = [1 : i32, 2.5, "a", true, f32]}) attributes {my.list = array<i64: 1, 2>, my.symbol = @same} {
  %0 = stablehlo.custom_call @plain(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = stablehlo.custom_call @full(%x) {api_version = 2 : i32, backend_config = "c", called_computations = [@same], has_side_effect = true, operand_layouts = [dense<0> : tensor<1xindex>], result_layouts = [dense<0> : tensor<1xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (tensor<4xf32>) -> tensor<4xf32>
  stablehlo.custom_call @no_results(%x) {operand_layouts = [dense<0> : tensor<1xindex>], result_layouts = []} : (tensor<4xf32>) -> ()
  %2 = call @same(%x) {my.flag = false} : (tensor<4xf32>) -> tensor<4xf32>
  return
}
func.func private @same(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}

// -----

func.func @typed_calls(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.custom_call @typed(%x) {api_version = 4 : i32, backend_config = {a = 1}} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = stablehlo.custom_call @typed(%x) {api_version = 4 : i32, backend_config = {}} : (tensor<4xf32>) -> tensor<4xf32>
  %2 = stablehlo.composite "my.op" %x {decomposition = @typed_calls, version = 3 : i32, composite_attributes = {n = 1}} : (tensor<4xf32>) -> tensor<4xf32>
  %3 = stablehlo.composite "my.op" %x {decomposition = @typed_calls} : (tensor<4xf32>) -> tensor<4xf32>
  return %x : tensor<4xf32>
}

// -----

func.func @channels(%x: tensor<4xf32>, %token: !stablehlo.token) {
  %0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<0> : tensor<1x1xi64>, channel_handle = #stablehlo.channel_handle<handle = 5, type = 1>, use_global_device_ids} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = "stablehlo.collective_permute"(%x) {source_target_pairs = dense<> : tensor<0x2xi64>} : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "stablehlo.send"(%x, %token) {channel_handle = #stablehlo.channel_handle<handle = 0, type = 2>, is_host_transfer = true} : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token
  %3:2 = "stablehlo.infeed"(%token) {layout = [[0]]} : (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token)
  %4 = "stablehlo.outfeed"(%x, %token) : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @enums(%x: tensor<2x2xf32>, %one: tensor<f32>, %shape: tensor<1xi64>, %state: tensor<2xui64>) {
  %0 = stablehlo.rng %one, %one, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<?xf32>
  %1:2 = stablehlo.rng_bit_generator %state, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui32>)
  %2 = "stablehlo.triangular_solve"(%x, %x) {left_side = true, lower = false, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = stablehlo.cholesky %x, lower = false : tensor<2x2xf32>
  %4 = stablehlo.compare LT, %x, %x, TOTALORDER : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xi1>
  return
}

// -----

func.func @types(%a: tensor<?x2xf32, #stablehlo.bounds<8, ?>>, %b: tuple<tensor<*xi1>, !stablehlo.token>, %c: tensor<2x!quant.uniform<u8:f32, 0.5:3>>) {
  %0 = stablehlo.abs %a : tensor<?x2xf32, #stablehlo.bounds<8, ?>>
  return
}

// -----

func.func @per_axis(%x: tensor<2x!quant.uniform<i8<-127:127>:f32:0, {0.5:3, 0.25}>>) {
  %0 = stablehlo.uniform_dequantize %x : (tensor<2x!quant.uniform<i8<-127:127>:f32:0, {0.5:3, 0.25}>>) -> tensor<2xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=4, "y"=2], device_ids=[7, 6, 5, 4, 3, 2, 1, 0]>
func.func @sharded(%x: tensor<8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x":(2)2, ?}p1], replicated={"y"}>}) -> tensor<8xf32> {
  %0 = sdy.sharding_constraint %x <@mesh, [{}]> : tensor<8xf32>
  %1 = sdy.manual_computation(%0) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>] manual_axes={"x"} (%part: tensor<2xf32>) {
    %2 = stablehlo.abs %part {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{}], unreduced={"y"}>]>} : tensor<2xf32>
    sdy.return %2 : tensor<2xf32>
  } : (tensor<8xf32>) -> tensor<8xf32>
  %3 = stablehlo.custom_call @f(%1) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij])->([ij]) {i=2, j=4} need_replication={j}, custom>} : (tensor<8xf32>) -> tensor<8xf32>
  return %3 : tensor<8xf32>
}

// -----

func.func @newest(%x: tensor<4xf32>) {
  %0 = "stablehlo.async_start"(%x) ({
  ^bb0(%y: tensor<4xf32>):
    %z = "stablehlo.all_gather"(%y) {all_gather_dim = 0, replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<4xf32>) -> tensor<4xf32>
    stablehlo.return %z : tensor<4xf32>
  }) : (tensor<4xf32>) -> !stablehlo.future<tensor<4xf32>>
  %1 = "stablehlo.async_done"(%0) : (!stablehlo.future<tensor<4xf32>>) -> tensor<4xf32>
  return
}

// -----

func.func @mesh_groups() attributes {my.groups = #stablehlo.replica_group_mesh_axes<mesh = #stablehlo.mesh<axes=[<name = "x", size = 4>], device_ids=dense<[3, 2, 1, 0]> : tensor<4xi64>>, axes = [#stablehlo.axis_ref<name = "x", sub_axis_info = (1)2>]>} {
  return
}
