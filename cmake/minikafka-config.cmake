# Read by find_package(minikafka). The library is static, so its users link what it links.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(fmt CONFIG)
find_dependency(Snappy CONFIG)
find_dependency(PkgConfig)
pkg_check_modules(minikafka_codecs REQUIRED QUIET IMPORTED_TARGET libisal zlib liblz4 libzstd)

include(${CMAKE_CURRENT_LIST_DIR}/minikafka-targets.cmake)
