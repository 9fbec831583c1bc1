"""How the interpreter runs what is no kernel: graphs, replicas, and the calls of a model."""
