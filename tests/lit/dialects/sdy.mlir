// RUN: tfx-opt %s | tfx-opt -mlir-print-op-generic | tfx-opt -canonicalize | FileCheck %s
// RUN: tfx-opt %s -mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// CHECK: sdy.mesh @grid = <["rows"=2]> {note}
// GENERIC: "sdy.mesh"() <{mesh = #sdy.mesh<["rows"=2]>, sym_name = "grid"}>
sdy.mesh @grid = <["rows"=2]> {note}

// CHECK: %arg0: tensor<4xf32> {sdy.sharding = #sdy.sharding<@grid, [{}]>}) -> (tensor<4xf32> {jax.result_info = "result"})
// CHECK-NEXT: sdy.sharding_group %arg0 group_id=3 : tensor<4xf32>
// CHECK-NEXT: %[[SPLIT:.*]] = sdy.sharding_constraint %arg0 <@grid, [{"rows"}]> : tensor<4xf32>
// CHECK-NEXT: sdy.manual_computation(%[[SPLIT]]) in_shardings=[<@grid, [{"rows"}]>] out_shardings=[<@grid, [{"rows"}]>] manual_axes={"rows"} (%arg1: tensor<2xf32>) {
// The region is isolated, so its constant stays in it.
// CHECK-NEXT: stablehlo.constant
// CHECK: sdy.return %{{.*}} : tensor<2xf32>
// CHECK-NEXT: } : (tensor<4xf32>) -> tensor<4xf32>
// GENERIC: in_shardings = #sdy.sharding_per_value<[<@grid, [{"rows"}]>]>, manual_axes = #sdy<manual_axes{"rows"}>
func.func @main(%x: tensor<4xf32> {sdy.sharding = #sdy.sharding<@grid, [{}]>}) -> (tensor<4xf32> {jax.result_info = "result"}) {
  sdy.sharding_group %x group_id=3 : tensor<4xf32>
  %split = sdy.sharding_constraint %x <@grid, [{"rows"}]> : tensor<4xf32>
  %y = sdy.manual_computation(%split) in_shardings=[<@grid, [{"rows"}]>] out_shardings=[<@grid, [{"rows"}]>] manual_axes={"rows"} (%part: tensor<2xf32>) {
    %three = stablehlo.constant dense<3.0> : tensor<2xf32>
    %scaled = stablehlo.multiply %part, %three : tensor<2xf32>
    sdy.return %scaled : tensor<2xf32>
  } : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
