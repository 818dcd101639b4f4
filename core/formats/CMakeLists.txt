tourlab_add_layer(USES core/problem
  PRIVATE tourlab::boost nlohmann_json::nlohmann_json "${ZIP_LIBRARY}" ZLIB::ZLIB EXPAT::EXPAT ICU::i18n ICU::uc)
