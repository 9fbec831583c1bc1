// RUN: tfx-opt %s --tfxla-device-specific-transforms=device-type=XLA_GPU_JIT | FileCheck %s --check-prefix=GPU
// RUN: tfx-opt %s --tfxla-device-specific-transforms=device-type=XLA_TPU_JIT | FileCheck %s --check-prefix=TPU
// RUN: tfx-opt %s --tfxla-device-specific-transforms | FileCheck %s

// GPU: dense<1> : tensor<i32>
// TPU: dense<3> : tensor<i32>
// CHECK: "tf.StatelessRandomGetAlg"
func.func @algorithm() -> tensor<i32> {
  %0 = "tf.StatelessRandomGetAlg"() : () -> tensor<i32>
  return %0 : tensor<i32>
}
