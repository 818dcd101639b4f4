tourlab_add_layer(USES core/neural/decoding core/data core/solvers PRIVATE tourlab::torch)
