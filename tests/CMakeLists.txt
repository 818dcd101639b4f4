find_package(GTest REQUIRED)

add_library(test_support STATIC support/fixtures.cpp support/process.cpp)
target_link_libraries(test_support PUBLIC core_analysis core_sweep)
# Only one file gets the paths, so that the compiler cache serves the rest in any checkout.
set_source_files_properties(support/fixtures.cpp PROPERTIES COMPILE_DEFINITIONS
  "TOURLAB_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";TOURLAB_PROGRAM=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/tourlab\"")

add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PUBLIC test_support GTest::gtest)

add_custom_target(suites)

# Builds the GoogleTest files that match the patterns in ARGN as the program ${name}_tests.
function(add_suite name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  if(NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_main nlohmann_json::nlohmann_json)
  # Optimising the assertions would take longer than running them.
  target_compile_options(${name}_tests PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name}_tests)
  add_dependencies(suites ${name}_tests)
endfunction()

foreach(layer support problem formats config data solvers evaluation run training analysis sweep)
  add_suite(${layer} core/${layer}/*.cpp)
endforeach()
add_suite(neural core/neural/*.cpp core/neural/*/*.cpp)
target_link_libraries(neural_tests PRIVATE tourlab::torch)
add_suite(command_line app/*.cpp)
add_dependencies(command_line_tests tourlab)
# The longest suites start first, so that the last one does not run alone.
set_tests_properties(neural command_line PROPERTIES COST 100)

add_executable(steps_benchmark benchmarks/steps.cpp)
target_link_libraries(steps_benchmark PRIVATE test_support tourlab::torch nlohmann_json::nlohmann_json)
add_executable(gpu_benchmark benchmarks/gpu_steps.cpp)
target_link_libraries(gpu_benchmark PRIVATE core_neural)

# With Clang and -fsanitize=fuzzer-no-link, as in the preset `fuzz`, it is a program; otherwise it is
# only compiled, so that it keeps up with the readers.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
  add_executable(fuzz_readers fuzz/readers.cpp)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_readers OBJECT fuzz/readers.cpp)
endif()
target_link_libraries(fuzz_readers PRIVATE core_config)

if(TOURLAB_GUI)
  find_package(Qt6 REQUIRED COMPONENTS Test)
  function(add_window_program name)
    add_executable(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(${name} PRIVATE test_support ui_shell Qt6::Test)
    target_compile_options(${name} PRIVATE -O0)
  endfunction()
  add_suite(figure_commands app/figures/*.cpp)
  add_dependencies(figure_commands_tests tourlab)
  # Qt Test needs a program for each test class: ui/sweep/sweep_test.cpp becomes ui_sweep_tests.
  file(GLOB window_tests CONFIGURE_DEPENDS ui/*/*_test.cpp)
  foreach(source IN LISTS window_tests)
    string(REGEX REPLACE ".*/(.*)_test.cpp" "ui_\\1" suite "${source}")
    add_window_program(${suite}_tests "${source}")
    add_test(NAME ${suite} COMMAND ${suite}_tests -platform offscreen)
    add_dependencies(suites ${suite}_tests)
  endforeach()
  add_window_program(window_benchmark benchmarks/window.cpp)
  add_window_program(interaction_benchmark benchmarks/interaction.cpp)
  add_window_program(screenshots ui/screenshots.cpp)
endif()
