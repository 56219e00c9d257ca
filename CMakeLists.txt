cmake_minimum_required(VERSION 3.25)
project(minikafka VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A small Kafka whose failures you can replay")

option(MINIKAFKA_TESTS "Build the tests and the client's examples" OFF)
option(MINIKAFKA_STATIC "Link the program statically, on Debian 12 for x86-64" OFF)
option(MINIKAFKA_WERROR "Treat warnings as errors" OFF)

include(cmake/targets.cmake)
include(cmake/embed.cmake)
include(cmake/rules.cmake)

if(EMSCRIPTEN)
  include(cmake/playground.cmake)
  return()
endif()

if(MINIKAFKA_STATIC)
  include(cmake/static_dependencies.cmake)
  set(checksum cmake/static_checksum.cpp)
else()
  include(cmake/dependencies.cmake)
  set(checksum common/records/checksum.cpp)
endif()

# A program that only uses the client needs neither these nor the libraries behind them.
set(command_line common/native/command.cpp common/native/completion.cpp common/native/log.cpp
  common/native/properties.cpp)

minikafka_library(minikafka_common UNITS 2 FOLDERS common ALONE ${common_rules}
  EXCEPT ${command_line} common/records/checksum.cpp FILES ${checksum})
target_include_directories(minikafka_common PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/common/include>)
target_link_libraries(minikafka_common
  PUBLIC fmt::fmt $<BUILD_INTERFACE:Boost::headers> Threads::Threads
  PRIVATE PkgConfig::minikafka_codecs Snappy::snappy)
target_precompile_headers(minikafka_common PRIVATE ${library_headers})

minikafka_library(minikafka_client UNITS 2 ALONE ${client_rules}
  FOLDERS client/cluster client/producer client/consumer client/admin client/library)
target_include_directories(minikafka_client PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client/include>)
target_link_libraries(minikafka_client PUBLIC minikafka_common)
target_precompile_headers(minikafka_client REUSE_FROM minikafka_common)
add_library(minikafka::client ALIAS minikafka_client)

# Inside another project, the client is all that is wanted.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

minikafka_library(minikafka_command_line UNITS 1 FILES ${command_line})
target_link_libraries(minikafka_command_line PUBLIC minikafka_common
  PRIVATE Boost::program_options spdlog::spdlog)

minikafka_library(minikafka_client_commands UNITS 1 FOLDERS client/commands)
target_link_libraries(minikafka_client_commands PUBLIC minikafka_client minikafka_command_line)

minikafka_library(minikafka_broker UNITS 4 FOLDERS broker ALONE ${broker_rules})
target_link_libraries(minikafka_broker PUBLIC minikafka_common PRIVATE minikafka_command_line)
target_precompile_headers(minikafka_broker REUSE_FROM minikafka_common)

# apis.cpp prints every message of the protocol, which is slow to compile.
minikafka_library(minikafka_engine UNITS 5 FOLDERS scenarios/engine ALONE scenarios/engine/faults/apis.cpp)
target_link_libraries(minikafka_engine PUBLIC minikafka_broker minikafka_client)
target_precompile_headers(minikafka_engine REUSE_FROM minikafka_common)

minikafka_library(minikafka_views UNITS 4 FOLDERS scenarios/views EXCEPT scenarios/views/playground)
target_link_libraries(minikafka_views PUBLIC minikafka_engine Boost::json)
# Nearly every view and command reads a story.
target_precompile_headers(minikafka_views PRIVATE ${library_headers} <boost/json/value.hpp>
  scenarios/engine/runner/story.h)

minikafka_library(minikafka_commands UNITS 3 FOLDERS scenarios/commands EXCEPT scenarios/commands/wasm)
target_link_libraries(minikafka_commands PUBLIC minikafka_views minikafka_command_line
  PRIVATE PkgConfig::libedit)
target_precompile_headers(minikafka_commands REUSE_FROM minikafka_views)

minikafka_embed_engine(minikafka_engine minikafka_views)

add_executable(minikafka main.cpp)
minikafka_compile_options(minikafka)
target_link_libraries(minikafka PRIVATE minikafka_commands minikafka_client_commands)
# A search spends a fifth of its time in glibc's allocator. The sanitizers need their own.
target_link_libraries(minikafka PRIVATE $<$<CONFIG:Release>:mimalloc>)

# No record's way leads through these, so they get the optimisation that costs no more to compile
# than none. With none, the linker could give the core their slow copies of inline functions.
foreach(layer command_line client_commands views commands)
  target_compile_options(minikafka_${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

include(cmake/install.cmake)

if(MINIKAFKA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
