minikafka_library(minikafka_client)
target_include_directories(minikafka_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(minikafka_client PUBLIC minikafka_common)
