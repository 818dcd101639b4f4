tourlab_add_layer(USES ui/widgets)

file(GLOB lessons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/lessons/*.tourlab")
qt_add_resources(ui_views lessons BASE "${PROJECT_SOURCE_DIR}/resources" PREFIX / FILES ${lessons})
