func.func @f() {
  "tf.NoOp"() : () -> () loc("init"("train.py":12:0))
  return loc("train.py":13:0)
} loc("train.py":11:0)
