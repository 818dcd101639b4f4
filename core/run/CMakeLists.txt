tourlab_add_layer(USES core/evaluation PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
file(GLOB models "${PROJECT_SOURCE_DIR}/resources/models/*.safetensors")
# A unity build would ignore OBJECT_DEPENDS, and keep an earlier model.
set_source_files_properties(bundled_models.cpp PROPERTIES OBJECT_DEPENDS "${models}" SKIP_UNITY_BUILD_INCLUSION ON)
