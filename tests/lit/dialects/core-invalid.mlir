// RUN: tfx-opt %s --split-input-file --verify-diagnostics

func.func @missing_callee() {
  // expected-error@+1 {{'gone' does not reference a valid function}}
  call @gone() : () -> ()
  return
}

// -----

func.func @wrong_argument(%x: tensor<2xi8>) {
  // expected-error@+1 {{incorrect number of operands for callee}}
  call @wrong_argument() : () -> ()
  return
}

// -----

func.func @returns_nothing() -> i1 {
  // expected-error@+1 {{has 0 operands, but enclosing function (@returns_nothing) returns 1}}
  return
}

// -----

// expected-error@+1 {{symbol declaration cannot have public visibility}}
func.func @declared(i1)

// -----

// expected-note@+1 {{see existing symbol definition here}}
func.func private @twice()
// expected-error@+1 {{redefinition of symbol named 'twice'}}
func.func private @twice()

// -----

func.func @branch(%b: i1) {
  // expected-error@+1 {{branch has 0 operands for successor #0, but target block has 1}}
  cf.br ^next
^next(%y: i1):
  return
}

// -----

func.func @not_on_every_path(%b: i1) -> i1 {
  cf.cond_br %b, ^left, ^join
^left:
  // expected-note@+1 {{operand defined here}}
  %t = arith.constant true
  cf.br ^join
^join:
  // expected-error@+1 {{operand #0 does not dominate this use}}
  return %t : i1
}

// -----

%t = arith.constant true
// expected-note@+1 {{required by region isolation constraints}}
func.func @reaches_out() -> i1 {
  // expected-error@+1 {{using value defined outside the region}}
  return %t : i1
}

// -----

func.func @cast(%x: tensor<2xi8>) {
  // expected-error@+1 {{are cast incompatible}}
  %y = tensor.cast %x : tensor<2xi8> to tensor<3xi8>
  return
}

// -----

func.func @float_op_on_integers(%x: tensor<2xi8>) {
  // expected-error@+1 {{operand #0 must be floating-point-like}}
  %y = arith.addf %x, %x : tensor<2xi8>
  return
}

// -----

func.func @arity(%x: tensor<2xi8>) {
  // expected-error@+1 {{'tf.AddV2' op expected 2 operands, but found 1}}
  %y = "tf.AddV2"(%x) : (tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @element_type(%x: tensor<2xi8>) {
  // expected-error@+1 {{operand #0 must be tensor of floating-point or complex values, but got 'tensor<2xi8>'}}
  %y = "tf.Cos"(%x) : (tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----

func.func @attribute_kind(%x: tensor<2xi8>) {
  // expected-error@+1 {{attribute 'Truncate' failed to satisfy constraint: bool attribute}}
  %y = "tf.Cast"(%x) {Truncate = "yes"} : (tensor<2xi8>) -> tensor<2xi8>
  return
}
