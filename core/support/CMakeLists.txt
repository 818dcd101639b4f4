tourlab_add_layer(PUBLIC tourlab::runtime PRIVATE tourlab::boost)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS TOURLAB_VERSION="${PROJECT_VERSION}")
