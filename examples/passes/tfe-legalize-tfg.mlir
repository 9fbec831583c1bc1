tfg.graph #tf_type.version<producer = 2474, min_consumer = 0> {
  %x, %fed = Placeholder name("x") {dtype = f32} : () -> (tensor<f32>)
  %y, %done = Relu(%x) device("/cpu:0") name("y") : (tensor<f32>) -> (tensor<f32>)
  %all = NoOp [%done] name("all")
}
