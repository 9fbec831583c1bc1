// RUN: tfx-opt %s -quant-add-quantization-unit-loc -quant-lift-quantizable-spots-as-functions=opt-out=second -mlir-print-debuginfo -mlir-print-local-scope | FileCheck %s

// CHECK: @composite_matmul_with_relu_fn_1{{.*}}fully_quantizable{{.*}} loc(callsite("first@source"("MatMul") at "QuantizationUnit(\0A\06MatMul\12\05first\1A\06source)"))
// CHECK-NEXT: @composite_matmul_fn_1}> : {{.*}} loc(callsite("second@main"("MatMul") at
// CHECK-NEXT: @composite_matmul_with_relu6_fn_1{{.*}} loc(fused["third", "clip"])
func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = "tf.MatMul"(%x, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32> loc(fused["MatMul:", "first@source"])
  %1 = "tf.Relu"(%0) : (tensor<2x2xf32>) -> tensor<2x2xf32> loc(fused["Relu:", "relu"])
  %2 = "tf.MatMul"(%1, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32> loc(fused["MatMul:", "second"])
  %3 = "tf.MatMul"(%2, %x) : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32> loc("third")
  %4 = "tf.Relu6"(%3) : (tensor<2x2xf32>) -> tensor<2x2xf32> loc("clip")
  return %4 : tensor<2x2xf32>
}
