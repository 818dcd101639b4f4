tourlab_add_layer(USES core/analysis core/sweep PUBLIC Qt6::Widgets PRIVATE Qt6::Svg "${GIF_LIBRARY}" "${IMAGEQUANT_LIBRARY}")
