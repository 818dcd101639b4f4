tourlab_add_layer(USES core/formats PRIVATE tomlplusplus::tomlplusplus)
