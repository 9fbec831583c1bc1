!var = tensor<!tf_type.resource<tensor<2xf32>>>
func.func @main(%v: !var, %p: tensor<i1>) -> tensor<2xf32> attributes {tf.entry_function = {inputs = "v,p", outputs = "y"}} {
  %y = tf_executor.graph {
    %one:2 = tf_executor.island wraps "tf.Const"() {device = "cpu", value = dense<1.0> : tensor<2xf32>} : () -> tensor<2xf32> loc("one")
    %set = tf_executor.island wraps "tf.AssignVariableOp"(%v, %one#0) : (!var, tensor<2xf32>) -> () loc("set")
    %get:2 = tf_executor.island(%set) wraps "tf.ReadVariableOp"(%v) : (!var) -> tensor<2xf32> loc("get")
    %peek:2 = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (!var) -> tensor<2xf32> loc("peek")
    %arm:3 = tf_executor.Switch %get#0, %p : tensor<2xf32>
    tf_executor.fetch %arm#1 : tensor<2xf32>
  }
  return %y : tensor<2xf32>
}
func.func private @in_order(%v: !var, %x: tensor<2xf32>) {
  %old = "tf.ReadVariableOp"(%v) : (!var) -> tensor<2xf32>
  "tf.AssignVariableOp"(%v, %x) : (!var, tensor<2xf32>) -> ()
  return
}

// RUN: tfx-inspect summary %s | FileCheck %s --check-prefix=SUMMARY
// SUMMARY: inputs: 2
// SUMMARY: @main p: tensor<i1>
// SUMMARY: @main y: tensor<2xf32>
// SUMMARY-NEXT: ops: 7
// SUMMARY-NEXT: 3 tf.ReadVariableOp
// SUMMARY: 1 cpu
// SUMMARY-NEXT: constants: 8 bytes
// SUMMARY-NEXT: v1 control flow: yes
// RUN: tfx-inspect summary --json %s | FileCheck %s --check-prefix=JSON
// JSON: "constant_bytes": 8,

// RUN: tfx-inspect explain %s one 8 | FileCheck %s --check-prefix=CHAIN
// CHAIN: tf.Const 'one' (line 4) must run before tf_executor.Switch (line 8)
// CHAIN: | data: result 0
// CHAIN-NEXT: tf.AssignVariableOp 'set' (line 5)
// CHAIN-NEXT: | control: control edge
// CHAIN-NEXT: tf.ReadVariableOp 'get' (line 6)
// RUN: tfx-inspect explain %s get set --json | FileCheck %s --check-prefix=REVERSE
// REVERSE: "ordered": false
// REVERSE: the other way round
// RUN: tfx-inspect explain %s set peek | FileCheck %s --check-prefix=RACE
// RACE: nothing orders {{.*}} they may race, as the first writes {{.*}} and the second reads
// RUN: tfx-inspect explain %s 14 15 | FileCheck %s --check-prefix=STATE
// STATE: | resource: tf.AssignVariableOp writes {{.*}} after tf.ReadVariableOp reads

// RUN: tfx-opt %s --mlir-print-op-generic | tfx-inspect diff %s -
// RUN: tfx-opt %s -tf-executor-graph-pruning -o %t
// RUN: not tfx-inspect diff %s %t | FileCheck %s --check-prefix=DIFF
// DIFF: removed tf.ReadVariableOp 'peek' (line 7)
// DIFF-NOT: line
