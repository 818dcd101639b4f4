tourlab_add_layer(USES core/config)
