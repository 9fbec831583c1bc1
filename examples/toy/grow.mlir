// Steps away from `start` until the vector is 10 long.

func.func private @stride(%direction: !toy.vector<2>) -> !toy.vector<2> {
  %one = toy.constant(dense<[1.0, 0.5]> : tensor<2xf32>) : !toy.vector<2>
  %two = toy.add %one, %one : !toy.vector<2>
  %square = toy.multiply %direction, %direction : !toy.vector<2>
  %stride = toy.add %square, %two : !toy.vector<2>
  %back = toy.negate %stride : !toy.vector<2>
  return %back : !toy.vector<2>
}

func.func @main(%start: !toy.vector<2>, %direction: !toy.vector<2>) -> !toy.vector<2> {
  %back = toy.negate %start : !toy.vector<2>
  %same = toy.negate %back : !toy.vector<2>
  %end = toy.while(%here = %same) : !toy.vector<2> {
    %is_near = toy.shorter %here than 10.0 : !toy.vector<2>
    toy.yield %is_near : tensor<i1>
  } do {
    %stride = func.call @stride(%direction) : (!toy.vector<2>) -> !toy.vector<2>
    %next = toy.add %stride, %here : !toy.vector<2>
    toy.yield %next : !toy.vector<2>
  }
  return %end : !toy.vector<2>
}
