tourlab_add_layer(USES ui/widgets)
