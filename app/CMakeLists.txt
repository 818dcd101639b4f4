add_compile_options(-O1)
# The option parsing and terminal output that the commands share.
tourlab_add_layer(USES core/analysis core/sweep PRIVATE CLI11::CLI11 PUBLIC indicators::indicators EXCLUDE main.cpp)
add_subdirectory(commands)

add_executable(tourlab main.cpp)
target_link_libraries(tourlab PRIVATE app_commands)
if(TOURLAB_GUI)
  target_compile_definitions(tourlab PRIVATE TOURLAB_GUI)
  target_link_libraries(tourlab PRIVATE ui_shell)
endif()
