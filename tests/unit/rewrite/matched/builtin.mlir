// Each function is named after a rule that it matches.

func.func @choose(%x: i32, %y: i32) -> i32 {
  %no = "arith.constant"() {value = false} : () -> i1
  %z = "arith.select"(%no, %x, %y) : (i1, i32, i32) -> i32
  return %z : i32
}

// -----

func.func @compare_constant_last(%x: tensor<8xi32>) -> tensor<8xi1> {
  %two = arith.constant dense<2> : tensor<8xi32>
  %y = "arith.cmpi"(%two, %x) {predicate = 2 : i64} : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi1>
  return %y : tensor<8xi1>
}

// -----

func.func @convert_integers() -> (tensor<2xi32>, tensor<2xf32>) {
  %x = arith.constant dense<[-3, 100]> : tensor<2xi8>
  %y = "arith.extui"(%x) : (tensor<2xi8>) -> tensor<2xi32>
  %z = "arith.sitofp"(%x) : (tensor<2xi8>) -> tensor<2xf32>
  return %y, %z : tensor<2xi32>, tensor<2xf32>
}

// -----

func.func @multiply_constants_first(%x: tensor<3xi32>) -> tensor<3xi32> {
  %two = arith.constant dense<2> : tensor<3xi32>
  %three = arith.constant dense<[3, -4, 5]> : tensor<3xi32>
  %y = "arith.muli"(%x, %two) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %z = "arith.muli"(%y, %three) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %z : tensor<3xi32>
}

// -----

func.func @simplify_arithmetic(%x: tensor<3xi32>, %y: tensor<3xi32>) -> tensor<3xi32> {
  %sum = "arith.addi"(%x, %y) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %z = "arith.subi"(%sum, %x) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %z : tensor<3xi32>
}

// -----

func.func @subtract_own_minuend(%x: tensor<3xi32>, %y: tensor<3xi32>) -> tensor<3xi32> {
  %difference = "arith.subi"(%x, %y) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %z = "arith.subi"(%difference, %x) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %z : tensor<3xi32>
}

// -----

func.func @truncate_floats() -> tensor<2xi32> {
  %x = arith.constant dense<[-2.7, 3.9]> : tensor<2xf32>
  %y = "arith.fptosi"(%x) : (tensor<2xf32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}

// -----

func.func @cast_to_same_type(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = "tensor.cast"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @cast_twice(%x: tensor<2x3xf32>) -> tensor<?x3xf32> {
  %vague = "tensor.cast"(%x) : (tensor<2x3xf32>) -> tensor<?x?xf32>
  %y = "tensor.cast"(%vague) : (tensor<?x?xf32>) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}

// -----

func.func @extract_through_cast(%x: tensor<3xf32>) -> f32 {
  %one = "arith.constant"() {value = 1 : index} : () -> index
  %vague = "tensor.cast"(%x) : (tensor<3xf32>) -> tensor<?xf32>
  %y = "tensor.extract"(%vague, %one) : (tensor<?xf32>, index) -> f32
  return %y : f32
}

// -----

func.func @erase_true_assertion(%x: i32) -> i32 {
  %yes = "arith.constant"() {value = true} : () -> i1
  "cf.assert"(%yes) {msg = "never"} : (i1) -> ()
  %y = "arith.addi"(%x, %x) : (i32, i32) -> i32
  return %y : i32
}

// -----

func.func @take_known_case(%x: i32, %y: i32) -> i32 {
  %flag = arith.constant 5 : i32
  cf.switch %flag : i32, [default: ^end(%x : i32), 4: ^end(%x : i32), 5: ^end(%y : i32)]
^end(%z: i32):
  return %z : i32
}

// -----

func.func @repeat_earlier_decision(%p: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %p, ^again, ^other
^again:
  %chosen = arith.select %p, %y, %x : i32
  cf.cond_br %p, ^end(%chosen : i32), ^end(%x : i32)
^other:
  cf.cond_br %p, ^end(%y : i32), ^end(%x : i32)
^end(%z: i32):
  return %z : i32
}

// -----

func.func @call_directly(%x: i32) -> i32 {
  %callee = func.constant @twice : (i32) -> i32
  %y = func.call_indirect %callee(%x) : (i32) -> i32
  return %y : i32
}
func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
