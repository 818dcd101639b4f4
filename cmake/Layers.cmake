# Each source directory is one static library, which declares the directories that it may include.

# One line for each directory: its path, then every directory that it may include. .ci/check-includes reads it.
set(TOURLAB_LAYERS_FILE "${PROJECT_BINARY_DIR}/layers.txt")
file(WRITE "${TOURLAB_LAYERS_FILE}" "")

# tourlab_add_layer([USES directory...] [PUBLIC library...] [PRIVATE library...] [EXCLUDE file...])
#
# Builds the current directory's sources, except EXCLUDE, as a target named after its path: core/neural/model
# becomes core_neural_model. USES is transitive, and its directories must have been added before, so the
# layers cannot form a cycle. PUBLIC and PRIVATE name external libraries.
function(tourlab_add_layer)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "USES;PUBLIC;PRIVATE;EXCLUDE")
  file(RELATIVE_PATH directory "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  string(REPLACE "/" "_" target "${directory}")
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp *.h)
  list(REMOVE_ITEM sources ${arg_EXCLUDE} "")

  set(allowed_directories "${directory}")
  string(REPLACE "/" "_" used_targets "${arg_USES}")
  foreach(used_target IN LISTS used_targets)
    get_target_property(inherited_directories ${used_target} TOURLAB_ALLOWED_DIRECTORIES)
    list(APPEND allowed_directories ${inherited_directories})
  endforeach()
  list(REMOVE_DUPLICATES allowed_directories)

  if(sources MATCHES "\\.cpp")
    add_library(${target} STATIC ${sources})
    if(CMAKE_AUTOMOC)
      # This wrapper compiles moc's output as part of the unity build, and hides it from clang-tidy.
      set(moc_output "${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/mocs_compilation.cpp")
      set(moc_wrapper "${CMAKE_CURRENT_BINARY_DIR}/meta_objects.cpp")
      file(CONFIGURE OUTPUT "${moc_wrapper}" CONTENT "#ifndef __clang_analyzer__\n#include \"${moc_output}\"\n#endif\n")
      set_source_files_properties("${moc_output}" PROPERTIES GENERATED ON HEADER_FILE_ONLY ON)
      set_source_files_properties("${moc_output}" "${moc_wrapper}" PROPERTIES SKIP_AUTOGEN ON)
      target_sources(${target} PRIVATE "${moc_output}" "${moc_wrapper}")
    endif()
    target_link_libraries(${target} PUBLIC ${used_targets} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  else()
    add_library(${target} INTERFACE)
  endif()
  set_target_properties(${target} PROPERTIES TOURLAB_ALLOWED_DIRECTORIES "${allowed_directories}")
  list(JOIN allowed_directories " " line)
  file(APPEND "${TOURLAB_LAYERS_FILE}" "${line}\n")
endfunction()
