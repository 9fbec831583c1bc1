// RUN: tfx-opt %s --allow-unregistered-dialect --verify-diagnostics

// Nothing says whether @serve, inside the unknown op, means the exported function.
// expected-error@+1 {{must have analyzable symbol uses}}
module attributes {tf_saved_model.semantics} {
  func.func @serve() attributes {tf_saved_model.exported_names = ["serve"]} {
    "vendor.scope"() ({
      "vendor.end"() : () -> ()
    }) : () -> ()
    return
  }
}
