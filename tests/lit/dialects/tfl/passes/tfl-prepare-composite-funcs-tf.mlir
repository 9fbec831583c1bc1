// RUN: tfx-opt %s -tfl-prepare-composite-funcs-tf=fuse-tftext -verify-diagnostics | FileCheck %s --check-prefixes=BOTH,FUSED
// RUN: tfx-opt %s -tfl-prepare-composite-funcs-tf --safe | FileCheck %s --check-prefixes=BOTH,SAFE

// BOTH-LABEL: @own_op
// BOTH-NEXT: "tfl.custom"(%arg0) <{custom_code = "blur", custom_option = #tfl<const_bytes : "0x72616469757300
func.func @own_op(%x: tensor<4xf32>) -> tensor<4xf32> attributes {tf._implements = #tf_type.func<@blur, {radius = 3, tfl_fusable_op = true}>} {
  return %x : tensor<4xf32>
}

// BOTH-LABEL: @odd_option
// BOTH-NEXT: return
// expected-warning @+1 {{the option 'kind' is no number, text or list of integers}}
func.func @odd_option(%x: tensor<4xf32>) -> tensor<4xf32> attributes {tf._implements = #tf_type.func<@blur, {kind = f32, tfl_fusable_op = true}>} {
  return %x : tensor<4xf32>
}

// VALID, then the strides and the window, each with its width first.
// BOTH-LABEL: @unpool
// FUSED-NEXT: "0x0200000005000000040000000300000002000000{{0+}}"
// SAFE-NEXT: return
func.func @unpool(%x: tensor<1x2x2x1xf32>, %at: tensor<1x2x2x1xi32>) -> tensor<1x2x2x1xf32> attributes {tf._implements = #tf_type.func<@"addons:MaxUnpooling2D", {padding = "VALID", pool_size = [2, 3], strides = [4, 5]}>} {
  return %x : tensor<1x2x2x1xf32>
}

// BOTH-LABEL: @suppress
// FUSED-NEXT: "tfl.non_max_suppression_v4"(%arg0, %arg1, %arg2, %arg3, %arg4)
// SAFE-NEXT: "tf.Const"
func.func @suppress(%boxes: tensor<9x4xf32>, %scores: tensor<9xf32>, %most: tensor<i32>, %overlap: tensor<f32>, %least: tensor<f32>, %is_sorted: tensor<i1>) -> (tensor<3xi32>, tensor<i32>) attributes {tf._implements = "non_max_suppression_padded_v2"} {
  %none = "tf.Const"() {value = dense<0> : tensor<3xi32>} : () -> tensor<3xi32>
  return %none, %most : tensor<3xi32>, tensor<i32>
}

// BOTH-LABEL: @ngrams
// FUSED-NEXT: custom_code = "tftext:Ngrams"
// SAFE-NEXT: return
func.func @ngrams(%x: tensor<?x!tf_type.string>) -> tensor<?x!tf_type.string> attributes {tf._implements = #tf_type.func<@"tftext:Ngrams", {axis = -1, reduction_type = "STRING_JOIN", string_separator = " ", width = 2}>} {
  return %x : tensor<?x!tf_type.string>
}

// It has no input gate.
// BOTH-LABEL: @coupled_cell
// FUSED: "tfl.lstm"
// FUSED-NEXT: (tensor<1x3xf32>, none, tensor<4x3xf32>, tensor<4x3xf32>, tensor<4x3xf32>, none, tensor<4x2xf32>,
// SAFE-NEXT: "tf.Const"
func.func @coupled_cell(%x: tensor<1x3xf32>, %weights: tensor<5x12xf32>, %bias: tensor<12xf32>, %projection: tensor<4x2xf32>) -> tensor<1x2xf32> attributes {tf._implements = "LSTMCellSimple,CoupleInputForgetGates"} {
  %y = "tf.Const"() {value = dense<0.0> : tensor<1x2xf32>} : () -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}

// BOTH-LABEL: func.func private @state_is_read
// BOTH-NEXT: return
func.func private @state_is_read(%x: tensor<1x5x3xf32>, %h: tensor<1x2xf32>, %c: tensor<1x2xf32>, %kernel: tensor<3x8xf32>, %recurrent: tensor<2x8xf32>, %bias: tensor<8xf32>) -> (tensor<1x2xf32>, tensor<1x5x3xf32>, tensor<1x2xf32>, tensor<1x2xf32>, tensor<8xf32>) attributes {tf.api_implements = "lstm_0"} {
  func.return %h, %x, %h, %c, %bias : tensor<1x2xf32>, tensor<1x5x3xf32>, tensor<1x2xf32>, tensor<1x2xf32>, tensor<8xf32>
}

func.func @reader(%x: tensor<1x5x3xf32>, %h: tensor<1x2xf32>, %kernel: tensor<3x8xf32>, %recurrent: tensor<2x8xf32>, %bias: tensor<8xf32>) -> tensor<1x2xf32> {
  %all:5 = "tf.PartitionedCall"(%x, %h, %h, %kernel, %recurrent, %bias) {f = @state_is_read} : (tensor<1x5x3xf32>, tensor<1x2xf32>, tensor<1x2xf32>, tensor<3x8xf32>, tensor<2x8xf32>, tensor<8xf32>) -> (tensor<1x2xf32>, tensor<1x5x3xf32>, tensor<1x2xf32>, tensor<1x2xf32>, tensor<8xf32>)
  return %all#3 : tensor<1x2xf32>
}
