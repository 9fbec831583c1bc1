module {
  func.func @f() {
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(test-refuse-if-safe),symbol-privatize)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
