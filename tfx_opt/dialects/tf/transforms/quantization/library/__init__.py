"""The library of quantized functions. Each is built when it is needed, from the template of its method and op set."""
