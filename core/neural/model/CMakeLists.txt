tourlab_add_layer(USES core/neural/backend PRIVATE tourlab::torch)
