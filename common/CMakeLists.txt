minikafka_library(minikafka_common 3)
target_include_directories(minikafka_common PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(minikafka_common
  PUBLIC fmt::fmt $<BUILD_INTERFACE:Boost::headers> Threads::Threads
  PRIVATE PkgConfig::minikafka_codecs Snappy::snappy)
# For cli/, which a program that uses the client does not link.
if(PROJECT_IS_TOP_LEVEL)
  target_link_libraries(minikafka_common PRIVATE $<BUILD_INTERFACE:Boost::program_options>)
endif()
