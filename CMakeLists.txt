cmake_minimum_required(VERSION 3.25)
project(minikafka VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A small Kafka whose failures you can replay")

option(MINIKAFKA_TESTS "Build the tests and the client's examples" OFF)
option(MINIKAFKA_WERROR "Treat warnings as errors" OFF)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# Each part may use only those that it links: broker and client never see each other.
add_subdirectory(common)
add_subdirectory(client)
# Inside another project, the client is all that is wanted.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
add_subdirectory(broker)
add_subdirectory(scenarios)

add_executable(minikafka main.cpp)
minikafka_compile_options(minikafka)
target_link_libraries(minikafka PRIVATE minikafka_scenarios)
include(cmake/install.cmake)

if(MINIKAFKA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
