find_package(doctest CONFIG REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
# The program has no use for the playground, so only its tests compile it natively.
file(GLOB playground CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/views/playground/*.cpp)
add_executable(unit_tests ${unit_sources} ${playground})
minikafka_compile_as_units(unit_tests 4 ${CMAKE_CURRENT_SOURCE_DIR}/unit/main.cpp)
# It must be the first to include doctest.h.
set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
minikafka_compile_options(unit_tests)
target_compile_options(unit_tests PRIVATE -O0)  # The code under test is optimised; tests need not be.
target_compile_definitions(unit_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS
                           SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE minikafka_commands minikafka_client_commands doctest::doctest)

# One test for each folder of unit/.
file(GLOB unit_folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
list(FILTER unit_folders EXCLUDE REGEX "\\.")
foreach(folder IN LISTS unit_folders)
  add_test(NAME unit.${folder} COMMAND unit_tests --source-file=*unit/${folder}/*)
endforeach()

# Each of these scripts drives the binary as a user would.
file(GLOB scripts CONFIGURE_DEPENDS cluster/*_test.sh)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  string(REGEX REPLACE "_test$" "" name ${name})
  add_test(NAME cluster.${name} COMMAND bash ${script})
  set_tests_properties(cluster.${name} PROPERTIES
    ENVIRONMENT "MINIKAFKA=$<TARGET_FILE:minikafka>" TIMEOUT 600)
endforeach()

# The examples see only the public headers. They are built into examples/, beside the binary.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/client/examples/*.cpp)
foreach(source IN LISTS examples)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  minikafka_compile_options(${name})
  set_target_properties(${name} PROPERTIES INCLUDE_DIRECTORIES ""
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
  target_link_libraries(${name} PRIVATE minikafka_client)
endforeach()

add_executable(bench_producer EXCLUDE_FROM_ALL bench/producers/ours.cpp)
minikafka_compile_options(bench_producer)
target_link_libraries(bench_producer PRIVATE minikafka_client)

# Needs the `fuzz` preset. tests/full/fuzz.sh runs it.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/main.cpp unit/fuzz/targets.cpp unit/fuzz/seeds.cpp)
minikafka_compile_options(fuzzer)
target_link_libraries(fuzzer PRIVATE minikafka_engine -fsanitize=fuzzer)
