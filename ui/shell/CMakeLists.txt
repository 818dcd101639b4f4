tourlab_add_layer(USES ui/start ui/train ui/inspect ui/compare ui/sweep ui/analyse)

file(GLOB manual CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md" "${PROJECT_SOURCE_DIR}/docs/images/*.png"
  "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/CHANGELOG.md")
qt_add_resources(ui_shell manual BASE "${PROJECT_SOURCE_DIR}" PREFIX /manual FILES ${manual})
