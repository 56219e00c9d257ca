# Everything comes from the system's packages. tools/packages.sh names Debian's.
find_package(Threads REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(minikafka_codecs REQUIRED IMPORTED_TARGET libisal zlib liblz4 libzstd)
find_package(Snappy CONFIG REQUIRED)

# The client needs no more than that.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS program_options json)
find_package(spdlog CONFIG REQUIRED)
find_package(mimalloc CONFIG REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
