# minikafka_embed(TARGET FUNCTION PATTERN...) puts the files that match the patterns, which start at
# the top of the source tree, into the target. FUNCTION is declared in scenarios/engine/script/embedded.h.
function(minikafka_embed target function)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -Dfunction=${function} -Doutput=${output} -Dtop=${PROJECT_SOURCE_DIR}
            "-Dfiles=${files}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Embedding ${function}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# The lessons go into the first target, and what pages are made of into the second.
function(minikafka_embed_engine scripts views)
  minikafka_embed(${scripts} lesson_files scenarios/lessons/* scenarios/trials/*)
  minikafka_embed(${scripts} lab_files scenarios/lab/[0-9]* scenarios/workloads/*)
  minikafka_embed(${views} source_files broker/*.h broker/*.cpp client/producer/*
    client/consumer/* client/cluster/* common/assignors/* common/records/* common/events/event.h
    common/rpc/* common/runtime/* common/protocol/message.h common/protocol/frame.h
    common/protocol/produce.h
    scenarios/engine/faults/proxy.cpp scenarios/engine/apps/*
    scenarios/engine/ledger/wire_sends.cpp scenarios/engine/runner/*program*.cpp
    scenarios/engine/runner/clients.h)
  minikafka_embed(${views} tour_files scenarios/views/tour/*.txt scenarios/web/tour/*
    common/simulated/* scenarios/engine/stages/hosted_stage.cpp)
  minikafka_embed(${views} page_files scenarios/web/page/*)
endfunction()

# Run as a script at build time, this file writes that source.
if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(file IN LISTS files)
    file(RELATIVE_PATH path ${top} ${file})
    file(SIZE ${file} size)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND entries "    {\"${path}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
  file(WRITE ${output} "#include \"scenarios/engine/script/embedded.h\"
std::span<const minikafka::EmbeddedFile> minikafka::${function}() {
  static constexpr EmbeddedFile files[] = {\n${entries}  };
  return files;
}
")
endif()
