// Counts the steps of the Collatz sequence from a number down to 1, in TFRT's kernels.
func.func @even(%n: i64, %half: i64) -> i64 {
  tfrt.return %half : i64
}

func.func @odd(%n: i64, %half: i64) -> i64 {
  %one = tfrt.constant.i64 1
  %three = tfrt.constant.i64 3
  %tripled = tfrt.mul.i64 %n, %three
  %next = tfrt.add.i64 %tripled, %one
  tfrt.return %next : i64
}

func.func @step(%n: i64, %count: i64) -> (i64, i64, i1) {
  %one = tfrt.constant.i64 1
  %two = tfrt.constant.i64 2
  %half, %rest = tfrt.div.i64 %n, %two
  %is_odd = tfrt.equal.i64 %rest, %one
  %next = tfrt.cond %is_odd @odd @even(%n, %half) : (i64, i64) -> i64
  %more = tfrt.add.i64 %count, %one
  %go = "tfrt.lessequal.i64"(%two, %next) : (i64, i64) -> i1
  tfrt.return %next, %more, %go : i64, i64, i1
}

func.func @main(%n: i64) -> i64 {
  %zero = tfrt.constant.i64 0
  %two = tfrt.constant.i64 2
  %go = "tfrt.lessequal.i64"(%two, %n) : (i64, i64) -> i1
  %last, %count = tfrt.while %go @step(%n, %zero) parallel_iterations(1) : (i64, i64) -> (i64, i64)
  tfrt.return %count : i64
}

func.func @from_27() -> i64 {
  %n = tfrt.constant.i64 27
  %count = tfrt.call @main(%n) : (i64) -> i64
  tfrt.return %count : i64
}
