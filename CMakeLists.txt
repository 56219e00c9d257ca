cmake_minimum_required(VERSION 3.25)
project(minikafka VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A small Kafka whose failures you can replay")

option(MINIKAFKA_TESTS "Build the tests and the client's examples" OFF)
option(MINIKAFKA_STATIC "Link the program statically, on Debian 12 for x86-64" OFF)
option(MINIKAFKA_WERROR "Treat warnings as errors" OFF)

include(cmake/targets.cmake)
include(cmake/embed.cmake)

set(engine scenarios/engine)
if(EMSCRIPTEN)
  include(cmake/playground.cmake)
  return()
endif()

if(MINIKAFKA_STATIC)
  include(cmake/static_dependencies.cmake)
else()
  include(cmake/dependencies.cmake)
endif()
set(command_line common/native/command.cpp common/native/completion.cpp common/native/log.cpp)

minikafka_library(minikafka_common UNITS 2 FOLDERS common EXCEPT ${command_line})
target_include_directories(minikafka_common PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/common/include>)
target_link_libraries(minikafka_common
  PUBLIC fmt::fmt $<BUILD_INTERFACE:Boost::headers> Threads::Threads
  PRIVATE PkgConfig::minikafka_codecs Snappy::snappy)

minikafka_library(minikafka_client UNITS 1
  FOLDERS client/cluster client/producer client/consumer client/admin client/library)
target_include_directories(minikafka_client PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client/include>)
target_link_libraries(minikafka_client PUBLIC minikafka_common)
add_library(minikafka::client ALIAS minikafka_client)

# Inside another project, the client is all that is wanted.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

minikafka_library(minikafka_broker UNITS 2 FOLDERS broker)
target_link_libraries(minikafka_broker PUBLIC minikafka_common PRIVATE minikafka_commands)

minikafka_library(minikafka_commands UNITS 1 FOLDERS client/commands FILES ${command_line})
target_link_libraries(minikafka_commands PUBLIC minikafka_client
  PRIVATE Boost::program_options spdlog::spdlog)

minikafka_library(minikafka_scenarios UNITS 2 FOLDERS ${engine}/faults ${engine}/script
  ${engine}/verdict ${engine}/stages ${engine}/apps ${engine}/ledger ${engine}/runner ${engine}/search)
target_link_libraries(minikafka_scenarios PUBLIC minikafka_broker minikafka_client)

# The commands only hand records to the client's library.
target_compile_options(minikafka_commands PRIVATE $<$<CONFIG:Release>:-O1>)

# This is a third of the source, and no record passes through it. Not optimising it saves minutes.
minikafka_library(minikafka_frontend UNITS 2 FOLDERS scenarios/views scenarios/commands
  EXCEPT /playground/ /wasm/)
target_compile_options(minikafka_frontend PRIVATE -O0)
target_link_libraries(minikafka_frontend
  PUBLIC minikafka_scenarios minikafka_commands Boost::json PRIVATE PkgConfig::libedit)

minikafka_embed_engine(minikafka_scenarios minikafka_frontend)

add_executable(minikafka main.cpp)
minikafka_compile_options(minikafka)
# The linker keeps the first copy of each inline function that it meets, so the optimised go first.
foreach(part common broker client commands scenarios)
  target_link_libraries(minikafka PRIVATE $<TARGET_OBJECTS:minikafka_${part}>)
endforeach()
target_link_libraries(minikafka PRIVATE minikafka_frontend)
# A search spends a fifth of its time in glibc's allocator. The sanitizers need their own.
target_link_libraries(minikafka PRIVATE $<$<CONFIG:Release>:mimalloc>)
include(cmake/install.cmake)

if(MINIKAFKA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
