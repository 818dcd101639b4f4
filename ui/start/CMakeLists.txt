tourlab_add_layer(USES ui/views)

file(GLOB study CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/studies/thesis/*")
qt_add_resources(ui_start study BASE "${PROJECT_SOURCE_DIR}/resources" PREFIX / FILES ${study})
