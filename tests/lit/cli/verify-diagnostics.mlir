// DEFINE: %{opt} = tfx-opt %s --load-pass-plugin=%S/Inputs/faulty_passes.py --split-input-file
// RUN: %{opt} -test-report=words=hello,42 --verify-diagnostics
// RUN: not %{opt} -test-report=words=bye --verify-diagnostics 2>&1 | FileCheck %s --check-prefixes=SURPRISE,MISSING
// RUN: not %{opt} -test-report=words=bye --verify-diagnostics=only-expected 2>&1 | FileCheck %s --check-prefixes=QUIET,MISSING
// RUN: not %{opt} -test-report='words=hello,42 loud=true' --verify-diagnostics 2>&1 | FileCheck %s --check-prefix=KIND

// SURPRISE: :11:1: error: unexpected remark: bye
// QUIET-NOT: unexpected
// MISSING: :11:{{[0-9]+}}: error: expected remark "hello" was not produced
// KIND: 'warning' diagnostic emitted when expecting a 'remark'
func.func @here() { return } // expected-remark {{hello}}

// expected-remark@below {{hello}}
// expected-remark-re@+2 {{and {{[0-9]+}}}}
func.func @below() { return }
func.func @counted() { return }
func.func @above() { return }
// expected-remark@-1 {{42}}

func.func @also_above() { return }
// expected-remark@above {{hello}}

// expected-remark@unknown {{hello}}

func.func @nowhere() { return } loc(unknown)
