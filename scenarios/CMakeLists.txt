minikafka_library(minikafka_scenarios 4)
target_link_libraries(minikafka_scenarios
  PUBLIC minikafka_broker minikafka_client Boost::json
  PRIVATE Boost::program_options PkgConfig::libedit)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
minikafka_embed(minikafka_scenarios lesson_files scenarios/course.txt scenarios/*.scenario)
minikafka_embed(minikafka_scenarios source_files broker/*.h broker/*.cpp client/producer/*
  client/consumer/* client/cluster/* common/records/* common/events/event.h common/rpc/*
  common/runtime/* common/protocol/message.h common/protocol/frame.h common/protocol/produce.h
  scenarios/engine/faults/proxy.cpp scenarios/engine/apps/*)
minikafka_embed(minikafka_scenarios tour_files scenarios/engine/tour/*.txt
  scenarios/engine/tour/tour.html scenarios/engine/tour/tour.css)
minikafka_embed(minikafka_scenarios page_files scenarios/engine/page/web/*)
