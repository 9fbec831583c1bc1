// RUN: %python -c "import numpy as np; np.savez(r'%t.in.npz', x=np.float32([1, 2]), in1=False, other=np.zeros(9))"
// RUN: tfx-run %s --inputs %t.in.npz | FileCheck %s --check-prefix=TABLE
// TABLE: Name Type Min Max Values
// TABLE-NEXT: out0 tensor<2xf32> -2 -1 -1 -2

// RUN: tfx-run %s --inputs %t.in.npz -o %t.out.npz --trace 2>&1 | FileCheck %s --check-prefix=TRACE
// TRACE: command.mlir:{{[0-9]+}}:22: tf_executor.Switch -> tensor<2xf32>, dead
// TRACE-NEXT: tf.Neg flip -> tensor<2xf32>
// TRACE-NEXT: tf.Mystery odd -> dead
// TRACE-NEXT: tf_executor.Merge -> tensor<2xf32>, tensor<i32>

// RUN: %python -c "import numpy as np; print(dict(np.load(r'%t.out.npz')))" | FileCheck %s --check-prefix=SAVED
// SAVED: {'out0': array([-1., -2.], dtype=float32)}

// RUN: %python -c "import numpy as np; np.savez(r'%t.in.npz', x=np.float32([1, 2]), in1=True)"
// RUN: rm %t.out.npz && not tfx-run %s --inputs %t.in.npz -o %t.out.npz 2>&1 | FileCheck %s --check-prefix=KERNEL
// RUN: not test -e %t.out.npz
// KERNEL: command.mlir:{{[0-9]+}}:{{[0-9]+}}: error: 'tf.Mystery' op has no kernel
// KERNEL: in node odd

// RUN: not tfx-run %s --inputs %s 2>&1 | FileCheck %s --check-prefix=FOREIGN
// FOREIGN: error: this is not an .npz file

// RUN: not tfx-run %s --entry mian 2>&1 | FileCheck %s --check-prefix=ENTRY
// ENTRY: error: there is no function @mian to run; did you mean 'main'?

func.func @main(%x: tensor<?xf32>, %flag: tensor<i1>) -> tensor<?xf32> attributes {tf.entry_function = {inputs = "x,flag"}} {
  %result = tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %flag : tensor<?xf32>
    %a, %c1 = tf_executor.island wraps "tf.Neg"(%no) : (tensor<?xf32>) -> tensor<?xf32> loc("flip")
    %b, %c2 = tf_executor.island wraps "tf.Mystery"(%yes) : (tensor<?xf32>) -> tensor<?xf32> loc("odd")
    %either, %index, %c3 = tf_executor.Merge %a, %b : tensor<?xf32>
    tf_executor.fetch %either : tensor<?xf32>
  }
  return %result : tensor<?xf32>
}
