tourlab_add_layer(USES core/training PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus reproc++)
