// RUN: tfx-opt %s --split-input-file --verify-diagnostics

func.func @hidden(%go: i1, %n: i32) {
  tfrt.if %go : () -> () {
    // expected-error @+1 {{use of undeclared SSA value name '%n'}}
    %twice = tfrt.add.i32 %n, %n
  }
  tfrt.return
}

// -----

func.func @no_else(%go: i1, %n: i32) {
  // expected-error @+1 {{expected 'else' in 'tfrt.if' with results}}
  %same = tfrt.if %go, %n : (i32) -> i32 {
    tfrt.return %n : i32
  }
  tfrt.return
}

// -----

func.func @no_flag(%go: i1, %n: i32) -> i32 {
  // expected-error @+1 {{expects @no_flag to have the type '(i1, i32) -> (i1, i32, i1)', but it has '(i1, i32) -> i32'}}
  %last:2 = tfrt.while %go @no_flag(%go, %n) parallel_iterations(1) : (i1, i32) -> (i1, i32)
  tfrt.return %n : i32
}

// -----

func.func @no_branch(%n: i32) {
  // expected-error @+1 {{requires at least one branch}}
  tfrt.case %n []() : () -> ()
  tfrt.return
}

// -----

func.func @other_arguments(%n: i32) {
  // expected-error @+1 {{operand types don't match the arguments of its region}}
  "tfrt.repeat.i32"(%n) ({
  ^bb0(%extra: f32):
    tfrt.return
  }) : (i32) -> ()
  tfrt.return
}

// -----

func.func @other_variables(%n: i32) {
  // expected-error @+1 {{operand types don't match 'tfrt.repeat.i32' result}}
  tfrt.repeat.i32 %n, %n : i32 {
  }
  tfrt.return
}
