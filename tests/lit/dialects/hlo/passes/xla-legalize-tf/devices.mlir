// RUN: tfx-opt %s --xla-legalize-tf=stablehlo=true --infeed-ops-xla-adjust-layout | FileCheck %s

// Of two axes of one size, the later is the more minor.
// CHECK-LABEL: func @echo(
// CHECK: "stablehlo.infeed"{{.*}} layout = {{\[\[}}0, 2, 1]]
// CHECK: "stablehlo.outfeed"
func.func @echo() {
  %0 = "tf.InfeedDequeueTuple"() : () -> tensor<9x2x2xf32>
  "tf.OutfeedEnqueueTuple"(%0) : (tensor<9x2x2xf32>) -> ()
  return
}

// CHECK-LABEL: func @has_a_layout(
// CHECK: layout = {{\[\[}}1, 0]]
func.func @has_a_layout() -> tensor<9x2xf32> {
  %0 = "tf.InfeedDequeueTuple"() {layouts = [[1, 0]]} : () -> tensor<9x2xf32>
  return %0 : tensor<9x2xf32>
}

// CHECK-LABEL: func @sharded(
// CHECK: stablehlo.custom_call @Sharding(%arg0) {backend_config = "unspecified_dims=[1]", mhlo.sharding = "{devices=[2,1]0,1}"}
// CHECK: "tf.XlaSharding"
func.func @sharded(%x: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %0 = "tf.XlaSharding"(%x) {_XlaSharding = "{devices=[2,1]0,1}", unspecified_dims = [1]} : (tensor<4x2xf32>) -> tensor<4x2xf32>
  %1 = "tf.XlaSharding"(%0) {_XlaSharding = "{devices=[2,1]0,1}", _XlaShardingV2 = "{replicated}"} : (tensor<4x2xf32>) -> tensor<4x2xf32>
  return %1 : tensor<4x2xf32>
}

// CHECK-LABEL: func @calls(
// CHECK-NEXT: stablehlo.convert %arg0 : (tensor<4x2xf32>) -> tensor<?x2xf32>
// CHECK-NEXT: call @any_batch
func.func @calls(%x: tensor<4x2xf32>) -> tensor<?x2xf32> {
  %0 = "tf.PartitionedCall"(%x) {f = @any_batch} : (tensor<4x2xf32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

func.func private @any_batch(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  return %x : tensor<?x2xf32>
}

// CHECK-LABEL: func @echo_one_tensor(
// CHECK: %[[FED:.*]]:2 = "stablehlo.infeed"
// CHECK: "stablehlo.outfeed"(%[[FED]]#0,
// CHECK-NEXT: return
func.func @echo_one_tensor() {
  %0 = "tf.InfeedDequeue"() {shape = #tf_type.shape<3>} : () -> tensor<3xf32>
  "tf.OutfeedEnqueue"(%0) : (tensor<3xf32>) -> ()
  "tf.NoOp"() : () -> ()
  return
}

// CHECK-LABEL: func @legacy_call(
// CHECK-NEXT: call @any_batch(%arg0)
func.func @legacy_call(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %0 = "tf._EagerConst"(%x) : (tensor<?x2xf32>) -> tensor<?x2xf32>
  %1 = "tf.LegacyCall"(%0) {f = @any_batch} : (tensor<?x2xf32>) -> tensor<?x2xf32>
  return %1 : tensor<?x2xf32>
}
