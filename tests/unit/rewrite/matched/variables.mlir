// Each function is named after a rule that it matches.

func.func @adagrad(%var: tensor<!tf_type.resource<tensor<3xf32>>>, %accum: tensor<!tf_type.resource<tensor<3xf32>>>, %grad: tensor<3xf32>) {
  %accum_first = "tf.Const"() {value = dense<[1.0, 2.5, 0.5]> : tensor<3xf32>} : () -> tensor<3xf32>
  "tf.AssignVariableOp"(%accum, %accum_first) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<3xf32>) -> ()
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %eps = "tf.Const"() {value = dense<0.4> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyAdagradV2"(%var, %accum, %lr, %eps, %grad) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<f32>, tensor<f32>, tensor<3xf32>) -> ()
  return
}

// -----

func.func @adagrad_without_epsilon(%var: tensor<!tf_type.resource<tensor<3xf32>>>, %accum: tensor<!tf_type.resource<tensor<3xf32>>>, %grad: tensor<3xf32>) {
  %accum_first = "tf.Const"() {value = dense<[1.0, 2.5, 0.5]> : tensor<3xf32>} : () -> tensor<3xf32>
  "tf.AssignVariableOp"(%accum, %accum_first) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<3xf32>) -> ()
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyAdagrad"(%var, %accum, %lr, %grad) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<f32>, tensor<3xf32>) -> ()
  return
}

// -----

func.func @adam(%var: tensor<!tf_type.resource<tensor<3xf32>>>, %m: tensor<!tf_type.resource<tensor<3xf32>>>, %v: tensor<!tf_type.resource<tensor<3xf32>>>, %grad: tensor<3xf32>) {
  %v_first = "tf.Const"() {value = dense<[1.0, 2.5, 0.5]> : tensor<3xf32>} : () -> tensor<3xf32>
  "tf.AssignVariableOp"(%v, %v_first) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<3xf32>) -> ()
  %p1 = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %p2 = "tf.Const"() {value = dense<0.7> : tensor<f32>} : () -> tensor<f32>
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %b1 = "tf.Const"() {value = dense<0.8> : tensor<f32>} : () -> tensor<f32>
  %b2 = "tf.Const"() {value = dense<0.9> : tensor<f32>} : () -> tensor<f32>
  %eps = "tf.Const"() {value = dense<0.4> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyAdam"(%var, %m, %v, %p1, %p2, %lr, %b1, %b2, %eps, %grad) {use_nesterov = true} : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3xf32>) -> ()
  return
}

// -----

func.func @centered_rms_prop(%var: tensor<!tf_type.resource<tensor<3xf32>>>, %mg: tensor<!tf_type.resource<tensor<3xf32>>>, %ms: tensor<!tf_type.resource<tensor<3xf32>>>, %speed: tensor<!tf_type.resource<tensor<3xf32>>>, %grad: tensor<3xf32>) {
  %ms_first = "tf.Const"() {value = dense<[30.0, 40.0, 50.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  "tf.AssignVariableOp"(%ms, %ms_first) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<3xf32>) -> ()
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %rho = "tf.Const"() {value = dense<0.3> : tensor<f32>} : () -> tensor<f32>
  %mom = "tf.Const"() {value = dense<0.6> : tensor<f32>} : () -> tensor<f32>
  %eps = "tf.Const"() {value = dense<0.4> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyCenteredRMSProp"(%var, %mg, %ms, %speed, %lr, %rho, %mom, %eps, %grad) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3xf32>) -> ()
  return
}

// -----

func.func @ftrl(%var: tensor<!tf_type.resource<tensor<3xf32>>>, %accum: tensor<!tf_type.resource<tensor<3xf32>>>, %linear: tensor<!tf_type.resource<tensor<3xf32>>>, %grad: tensor<3xf32>) {
  %accum_first = "tf.Const"() {value = dense<[1.0, 2.5, 0.5]> : tensor<3xf32>} : () -> tensor<3xf32>
  "tf.AssignVariableOp"(%accum, %accum_first) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<3xf32>) -> ()
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %l1 = "tf.Const"() {value = dense<0.1> : tensor<f32>} : () -> tensor<f32>
  %l2 = "tf.Const"() {value = dense<0.25> : tensor<f32>} : () -> tensor<f32>
  %power = "tf.Const"() {value = dense<-0.5> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyFtrl"(%var, %accum, %linear, %grad, %lr, %l1, %l2, %power) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<3xf32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) -> ()
  return
}

// -----

func.func @keras_momentum(%var: tensor<!tf_type.resource<tensor<3xf32>>>, %speed: tensor<!tf_type.resource<tensor<3xf32>>>, %grad: tensor<3xf32>) {
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %mom = "tf.Const"() {value = dense<0.6> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyKerasMomentum"(%var, %speed, %lr, %grad, %mom) {use_nesterov = true} : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<f32>, tensor<3xf32>, tensor<f32>) -> ()
  return
}

// -----

func.func @momentum(%var: tensor<!tf_type.resource<tensor<3xf32>>>, %speed: tensor<!tf_type.resource<tensor<3xf32>>>, %grad: tensor<3xf32>) {
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %mom = "tf.Const"() {value = dense<0.6> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyMomentum"(%var, %speed, %lr, %grad, %mom) {use_nesterov = true} : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<f32>, tensor<3xf32>, tensor<f32>) -> ()
  return
}

// -----

func.func @proximal_adagrad(%var: tensor<!tf_type.resource<tensor<3xf32>>>, %accum: tensor<!tf_type.resource<tensor<3xf32>>>, %grad: tensor<3xf32>) {
  %accum_first = "tf.Const"() {value = dense<[1.0, 2.5, 0.5]> : tensor<3xf32>} : () -> tensor<3xf32>
  "tf.AssignVariableOp"(%accum, %accum_first) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<3xf32>) -> ()
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %l1 = "tf.Const"() {value = dense<0.1> : tensor<f32>} : () -> tensor<f32>
  %l2 = "tf.Const"() {value = dense<0.25> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyProximalAdagrad"(%var, %accum, %lr, %l1, %l2, %grad) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3xf32>) -> ()
  return
}

// -----

func.func @rms_prop(%var: tensor<!tf_type.resource<tensor<3xf32>>>, %ms: tensor<!tf_type.resource<tensor<3xf32>>>, %speed: tensor<!tf_type.resource<tensor<3xf32>>>, %grad: tensor<3xf32>) {
  %ms_first = "tf.Const"() {value = dense<[30.0, 40.0, 50.0]> : tensor<3xf32>} : () -> tensor<3xf32>
  "tf.AssignVariableOp"(%ms, %ms_first) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<3xf32>) -> ()
  %lr = "tf.Const"() {value = dense<0.2> : tensor<f32>} : () -> tensor<f32>
  %rho = "tf.Const"() {value = dense<0.3> : tensor<f32>} : () -> tensor<f32>
  %mom = "tf.Const"() {value = dense<0.6> : tensor<f32>} : () -> tensor<f32>
  %eps = "tf.Const"() {value = dense<0.4> : tensor<f32>} : () -> tensor<f32>
  "tf.ResourceApplyRMSProp"(%var, %ms, %speed, %lr, %rho, %mom, %eps, %grad) : (tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<!tf_type.resource<tensor<3xf32>>>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3xf32>) -> ()
  return
}

// -----

func.func @scatter(%var: tensor<!tf_type.resource<tensor<4x2xf32>>>, %updates: tensor<3x2xf32>) {
  %rows = "tf.Const"() {value = dense<[3, 0, 3]> : tensor<3xi32>} : () -> tensor<3xi32>
  "tf.ResourceScatterAdd"(%var, %rows, %updates) : (tensor<!tf_type.resource<tensor<4x2xf32>>>, tensor<3xi32>, tensor<3x2xf32>) -> ()
  return
}

// -----

func.func @skip_random_numbers(%state: tensor<!tf_type.resource<tensor<3xi64>>>) -> tensor<3xi64> {
  %philox = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %delta = "tf.Const"() {value = dense<72057594037927935> : tensor<ui64>} : () -> tensor<ui64>
  %old = "tf.RngReadAndSkip"(%state, %philox, %delta) : (tensor<!tf_type.resource<tensor<3xi64>>>, tensor<i32>, tensor<ui64>) -> tensor<3xi64>
  return %old : tensor<3xi64>
}

// -----

func.func @variable_shape(%var: tensor<!tf_type.resource<tensor<?x2xf32>>>) -> tensor<2xi32> {
  %shape = "tf.VariableShape"(%var) : (tensor<!tf_type.resource<tensor<?x2xf32>>>) -> tensor<2xi32>
  return %shape : tensor<2xi32>
}

// -----

func.func @is_initialized(%var: tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<i1> {
  %flag = "tf.VarIsInitializedOp"(%var) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<i1>
  return %flag : tensor<i1>
}

// -----

func.func @no_copies(%var: tensor<!tf_type.resource<tensor<2xf32>>>) {
  "tf.DisableCopyOnRead"(%var) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> ()
  return
}

// -----

func.func @read_through_cast(%var: tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<2xf32> {
  %vague = "tf.Cast"(%var) : (tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<*x!tf_type.resource>
  %y = "tf.ReadVariableOp"(%vague) : (tensor<*x!tf_type.resource>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
