// RUN: tfx-opt %s -symbol-privatize=exclude=serve,train | FileCheck %s

// CHECK: func.func @serve
func.func @serve() { return }
// CHECK: func.func private @helper
func.func @helper() { return }
// CHECK: func.func @train
func.func @train() { return }
