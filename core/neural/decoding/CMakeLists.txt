tourlab_add_layer(USES core/neural/model PRIVATE tourlab::torch)
