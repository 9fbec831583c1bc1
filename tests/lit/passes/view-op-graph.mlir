// RUN: tfx-opt %s --view-op-graph 2>&1 >%t | FileCheck %s

// CHECK: digraph G {
// CHECK: subgraph cluster_
// CHECK-NEXT: [label="func.func\nf"];
// CHECK-NEXT: [[X:v[0-9]+]] [label="argument 0\ntensor<f32>", shape=ellipse];
// CHECK-NEXT: [[ABS:v[0-9]+]] [label="tf.Abs\n</script><b>\"x"];
// CHECK: [[X]] -> [[ABS]];
func.func @f(%x: tensor<f32>) {
  %abs = "tf.Abs"(%x) : (tensor<f32>) -> tensor<f32> loc("</script><b>\"x")
  return
}
