tourlab_add_layer(USES ui/models ui/graphics PUBLIC Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
