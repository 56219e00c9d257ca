# The targets of dependencies.cmake, from Debian's static libraries.
find_package(Threads REQUIRED)
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS program_options json)
add_link_options(-static)

function(minikafka_stand_in name)
  add_library(${name} INTERFACE IMPORTED)
  target_link_libraries(${name} INTERFACE ${ARGN})
endfunction()
minikafka_stand_in(Snappy::snappy snappy)
minikafka_stand_in(PkgConfig::minikafka_codecs z lz4 zstd)
minikafka_stand_in(PkgConfig::libedit edit tinfo bsd md)
# Debian has no static fmt, spdlog or ISA-L.
minikafka_stand_in(fmt::fmt)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
minikafka_stand_in(spdlog::spdlog fmt::fmt)
target_compile_definitions(spdlog::spdlog INTERFACE SPDLOG_FMT_EXTERNAL)
cmake_language(DEFER CALL target_sources minikafka PRIVATE cmake/static_link.cpp)
