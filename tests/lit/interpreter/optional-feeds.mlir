// RUN: tfx-run %s | FileCheck %s --check-prefix=RUNS
// RUNS: out0 tensor<2xf32>
// RUN: %python -c "import numpy as np; np.savez(r'%t.in.npz', x=[1.0, 2.0])"
// RUN: tfx-run %s --inputs %t.in.npz | FileCheck %s --check-prefix=DEFAULT
// DEFAULT: out0 tensor<2xf32> 2 4 2 4
// RUN: %python -c "import numpy as np; np.savez(r'%t.in.npz', x=[1.0, 2.0], gain=10)"
// RUN: tfx-run %s --inputs %t.in.npz | FileCheck %s --check-prefix=FED
// FED: out0 tensor<2xf32> 10 20 10 20

// RUN: not tfx-opt %s --load-pass-plugin %S/Inputs/wrong_passes.py --check-save-inputs %t.npz --check-semantics -wrong-fold-default 2>&1 | FileCheck %s --check-prefix=FOLDED
// FOLDED: error: the pass 'wrong-fold-default' changed what @main computes: with 'gain' fed, result #0 is

// The file that was there stays.
// RUN: echo old > %t.pbtxt
// RUN: not tfx-opt %s --load-pass-plugin %S/Inputs/wrong_passes.py --check-save-inputs %t.npz --check-semantics -wrong-rename-nodes -tf-dialect-to-executor-v2 -o %t.pbtxt 2>&1 | FileCheck %s --check-prefix=RENAMED
// RENAMED: error: the export changed what @main computes: with 'gain' fed, result #0 is
// RUN: grep -x old %t.pbtxt

// RUN: tfx-opt %s --check-strict -tf-dialect-to-executor-v2 -o %t.pbtxt 2>&1 | FileCheck %s --check-prefix=RIGHT
// RIGHT: note: @main kept its results {{.*}} on 6 sets of inputs
// RIGHT: note: {{.*}}.pbtxt, read again and run as in a session, gives the results of @main

// RUN: %python -c "import numpy as np; np.savez(r'%t.in.npz', x=[1.0, 2.0], gian=10)"
// RUN: not tfx-run %s --inputs %t.in.npz 2>&1 | FileCheck %s --check-prefix=TYPO
// RUN: not tfx-opt %s --check-semantics --check-inputs %t.in.npz -cse 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: no input is named 'gian': found 'x' and 'gian'; wanted 'x' and 'gain'
// TYPO: hint: did you mean 'gain' for 'gian'?

func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> attributes {tf.entry_function = {inputs = "x", outputs = "y"}} {
  %two = "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %gain = "tf.PlaceholderWithDefault"(%two) : (tensor<f32>) -> tensor<f32> loc("gain")
  %y = "tf.Mul"(%x, %gain) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
