tourlab_add_layer(USES ui/figures PRIVATE Qt6::Svg)
