tourlab_add_layer(USES core/analysis core/sweep PUBLIC Qt6::Gui)

file(GLOB samples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/samples/*.csv")
qt_add_resources(ui_models samples BASE "${PROJECT_SOURCE_DIR}/resources" PREFIX / FILES ${samples})
