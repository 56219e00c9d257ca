# Someone else's project. With FROM_GIT it builds the client itself; without, it finds one installed.
cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES CXX)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(minikafka GIT_REPOSITORY ${FROM_GIT} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(minikafka)
else()
  find_package(minikafka 0.1 REQUIRED)
endif()

add_executable(app round_trip.cpp)
target_link_libraries(app PRIVATE minikafka::client)
