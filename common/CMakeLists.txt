minikafka_library(minikafka_common)
target_include_directories(minikafka_common PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(minikafka_common
  PUBLIC fmt::fmt Boost::headers Threads::Threads
  PRIVATE Boost::program_options spdlog::spdlog PkgConfig::codecs Snappy::snappy)
