// RUN: tfx-opt %s | FileCheck %s
// RUN: tfx-opt %s --mlir-print-op-generic | tfx-opt | FileCheck %s

// CHECK: @two_spellings(%arg0: tensor<2x!quant.uniform<i8:f32, 5.000000e-01>>) -> tensor<2x!quant.uniform<i8:f32, 5.000000e-01>>
func.func @two_spellings(%x: tensor<2x!quant.uniform<i8:f32, 0.5:0>>) -> tensor<2x!quant.uniform<si8<-128:127> : f32, 5.0e-1>> {
  return %x : tensor<2x!quant.uniform<i8:f32, 5.000000e-01>>
}

// CHECK: @per_axis(!quant.uniform<i8<-127:127>:f32:1, {1.000000e+00:2,0.0039215688593685627}>)
func.func private @per_axis(!quant.uniform<i8<-127:127>:f32:1, {1.0:2, 0.003921568859368563}>)
// CHECK: @others(!quant.any<u4>, !quant.any<i8<-3:4>:f16>, !quant.calibrated<f32<-1.500000e+00:2.000000e+00>>)
func.func private @others(!quant.any<ui4>, !quant<any<i8<-3:4>:f16>>, !quant.calibrated<f32<-1.5:2.0>>)
// CHECK: @by_blocks(!quant.uniform<i4:f32:{0:1, 1:2},
func.func private @by_blocks(!quant.uniform<i4:f32:{0:1,1:2}, {{1.0,2.0},{3.0,4.0}}>)

!q = !quant.uniform<u8:f32, 0.25:128>
// CHECK-LABEL: @casts(
// CHECK-NEXT: %0 = quant.qcast %arg0 : tensor<2xf32> to tensor<2x!quant.uniform<u8:f32, 2.500000e-01:128>>
// CHECK-NEXT: %1 = quant.scast %0 : {{.*}} to tensor<2xi8>
// CHECK-NEXT: %2 = quant.dcast %0 : {{.*}} to tensor<2xf32>
// CHECK-NEXT: "quantfork.stats"(%2) <{layerStats = dense<[-1.000000e+00, 1.000000e+00]> : tensor<2xf32>}>
func.func @casts(%x: tensor<2xf32>) {
  %0 = quant.qcast %x : tensor<2xf32> to tensor<2x!q>
  %1 = "quant.scast"(%0) : (tensor<2x!q>) -> tensor<2xi8>
  %2 = quant.dcast %0 : tensor<2x!q> to tensor<2xf32>
  %3 = "quantfork.stats"(%2) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
