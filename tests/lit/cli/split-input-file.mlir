// RUN: not tfx-opt %s --split-input-file 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t
// RUN: not tfx-opt %s --split-input-file -j 2 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t

// CHECK: @same(i1)
func.func private @same(i1)

// -----

// ERROR: split-input-file.mlir:14:25: error: expected type, but found '7'
// ERROR-NEXT: func.func private @same(7)
// ERROR-NEXT: ^
func.func private @same(7)

// -----

// CHECK: @same(i8)
func.func private @same(i8)
