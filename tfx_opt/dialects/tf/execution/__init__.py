"""How the interpreter runs what is no kernel: graphs, devices, feeds and variables."""
