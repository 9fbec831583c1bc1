// RUN: tfx-opt %s -split-input-file -verify-diagnostics

// expected-error@+1 {{Undefined attributes are used: N, T}}
tfr.func @tf__sum_(!tfr.tensor_list<N, T>) -> !tfr.tensor<T>

// -----

// expected-error@+1 {{1 attribute argument doesn't have a tfr.name attribute}}
tfr.func @tf__scale_(!tfr.tensor, f32) -> !tfr.tensor

// -----

tfr.func @tf__first(%x: !tfr.tensor_list) -> !tfr.tensor {
  // expected-error@+1 {{gives (!tfr.tensor_list), but @tf__first returns (!tfr.tensor)}}
  tfr.return %x : !tfr.tensor_list
}

// -----

func.func @mixed(%x: !tfr.tensor, %n: i32) {
  // expected-error@+1 {{makes a '!tfr.tensor_list' of tensors, or a '!tfr.attr' of attributes}}
  %0 = "tfr.build_list"(%x, %n) : (!tfr.tensor, i32) -> !tfr.tensor_list
  return
}

// -----

// expected-error@+1 {{unbalanced '(' character in pretty dialect name: expected ')', but found '>'}}
func.func private @open() -> !tfr.tensor<(T>
