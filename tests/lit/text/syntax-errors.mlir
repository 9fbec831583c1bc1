// RUN: tfx-opt %s --split-input-file --verify-diagnostics

// expected-error@+1 {{expected attribute value, but found '}'}}
"tf.Op"() {a = } : () -> ()

// -----

// expected-error@+1 {{integer constant out of range}}
"tf.Op"() {a = 256 : i8} : () -> ()

// -----

// expected-error@+1 {{negative integer literal not valid for unsigned}}
"tf.Op"() {a = -1 : ui8} : () -> ()

// -----

// expected-error@+1 {{unexpected decimal integer literal for a floating point value}}
"tf.Op"() {a = 1 : f32} : () -> ()

// -----

// expected-error@+1 {{unknown escape in string literal}}
"tf.Op"() {a = "\q"} : () -> ()

// -----

// expected-error@+1 {{duplicate key 'a'}}
"tf.Op"() {a = 1, a = 2} : () -> ()

// -----

// expected-error@+1 {{does not match type ([3])}}
"tf.Op"() {a = dense<[1, 2]> : tensor<3xi32>} : () -> ()

// -----

// expected-error@+1 {{ranks are not consistent}}
"tf.Op"() {a = dense<[[1], 2]> : tensor<2x1xi32>} : () -> ()

// -----

// expected-error@+1 {{must have static shape}}
"tf.Op"() {a = dense<1> : tensor<?xi32>} : () -> ()

// -----

// expected-error@+1 {{hex data size is invalid}}
"tf.Op"() {a = dense<"0x010203"> : tensor<2xi16>} : () -> ()

// -----

// expected-error@+1 {{expected string containing hex digits}}
"tf.Op"() {a = dense<"0x0G"> : tensor<i8>} : () -> ()

// -----

// expected-error@+1 {{sparse index is not contained}}
"tf.Op"() {a = sparse<[[4]], [1]> : tensor<4xi8>} : () -> ()

// -----

// expected-error@+1 {{non-affine expression}}
"tf.Op"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error@+1 {{undefined symbol alias id 'gone'}}
"tf.Op"() {a = #gone} : () -> ()

// -----

// expected-error@+1 {{invalid tensor element type}}
"tf.Op"() {a = tensor<2xtensor<f32>>} : () -> ()

// -----

// expected-error@+1 {{unknown type in TF graph dialect: text}}
"tf.Op"() {a = !tf_type.text} : () -> ()

// -----

// expected-error@+1 {{invalid resource subtype: 'f32'}}
"tf.Op"() {a = !tf_type.resource<f32>} : () -> ()

// -----

// expected-error@+1 {{belongs to the unregistered dialect 'mine'}}
"tf.Op"() {a = #mine.thing} : () -> ()

// -----

// expected-error@+1 {{use of undeclared SSA value name '%gone'}}
"tf.Op"(%gone) : (i1) -> ()

// -----

// expected-error@+1 {{operation defines 1 results but was provided 2 to bind}}
%a, %b = "tf.Op"() : () -> i1

// -----

// expected-error@+1 {{expected 0 operand types but had 1}}
"tf.Op"() : (i1) -> ()

// -----

%a:2 = "tf.Op"() : () -> (i1, i1)
// expected-error@+1 {{reference to invalid result number}}
"tf.Op"(%a#2) : (i1) -> ()

// -----

// expected-note@+1 {{previously defined here}}
%a = "tf.Op"() : () -> i1
// expected-error@+1 {{redefinition of SSA value '%a'}}
%a = "tf.Op"() : () -> i1

// -----

// expected-note@+1 {{prior use here}}
%a = "tf.Op"() : () -> i1
// expected-error@+1 {{expects different type than prior uses: 'i8' vs 'i1'}}
"tf.Op"(%a) : (i8) -> ()

// -----

func.func @f() {
  // expected-error@+1 {{reference to an undefined block}}
  cf.br ^gone
}

// -----

// expected-error@+1 {{location alias '#gone' was never defined}}
"tf.Op"() : () -> () loc(#gone)

// -----

// expected-error@+1 {{custom op 'tf.NoOp' is unknown}}
tf.NoOp

// -----

// expected-error@+1 {{expected '"' in string literal}}
"tf.Op
