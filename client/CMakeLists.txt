minikafka_library(minikafka_client 2)
target_include_directories(minikafka_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(minikafka_client PUBLIC minikafka_common)
add_library(minikafka::client ALIAS minikafka_client)

# The examples see only the public headers. They are built into examples/, beside the binary.
if(MINIKAFKA_TESTS)
  file(GLOB examples CONFIGURE_DEPENDS examples/*.cpp)
  foreach(source IN LISTS examples)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    minikafka_compile_options(${name})
    set_target_properties(${name} PROPERTIES INCLUDE_DIRECTORIES ""
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
    target_link_libraries(${name} PRIVATE minikafka_client)
  endforeach()
endif()
