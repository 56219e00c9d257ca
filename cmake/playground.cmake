# The portable layers as WebAssembly. tools/site.sh builds this, and puts it into the playground.

# Boost and fmt are used as headers alone. They are linked into a folder of their own, so that the
# compiler does not also find the system's C library.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
foreach(header boost/json.hpp fmt/format.h)
  cmake_path(GET header PARENT_PATH library)
  find_path(${library}_headers ${header} PATHS /usr/include /usr/local/include REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  file(CREATE_LINK ${${library}_headers}/${library} ${PROJECT_BINARY_DIR}/include/${library} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/include)
include_directories(common/include client/include)
# Today's clang rejects the way in which fmt 9 checks its formats. The debug build checks them.
add_compile_definitions(FMT_HEADER_ONLY FMT_CONSTEVAL=)
add_compile_options(-fwasm-exceptions -Os)
# Above -O1, Emscripten gives wasm-opt flags that conda-forge's version does not know.
add_link_options(-fwasm-exceptions -O1 -sSTACK_SIZE=4MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=1GB)

set(wasm scenarios/commands/wasm)
minikafka_library(core UNITS 3
  FOLDERS common broker client/cluster client/producer client/consumer client/admin
  EXCEPT common/native broker/native common/records/compression.cpp common/records/checksum.cpp)
minikafka_library(runner UNITS 2 FOLDERS scenarios/engine)
minikafka_library(views UNITS 2 FOLDERS scenarios/views EXCEPT scenarios/views/tour)
# A run spends its time in the core, so these two can be as small as possible.
target_compile_options(runner PRIVATE -Oz)
target_compile_options(views PRIVATE -Oz)
add_library(libraries STATIC ${wasm}/libraries.cpp)
minikafka_compile_options(libraries)
target_link_libraries(runner PUBLIC core libraries)
target_link_libraries(views PUBLIC runner)
minikafka_embed_engine(runner views)

add_executable(engine ${wasm}/exports.cpp)
minikafka_compile_options(engine)
target_link_libraries(engine PRIVATE views)
target_link_options(engine PRIVATE --no-entry -sFILESYSTEM=0 -sENVIRONMENT=worker -sMODULARIZE
  -sEXPORTED_RUNTIME_METHODS=stringToNewUTF8,UTF8ToString -sEXPORTED_FUNCTIONS=_malloc)
execute_process(COMMAND em-config BINARYEN_ROOT OUTPUT_VARIABLE binaryen OUTPUT_STRIP_TRAILING_WHITESPACE)
set(features exception-handling bulk-memory sign-ext nontrapping-float-to-int mutable-globals
  reference-types multivalue)
list(TRANSFORM features PREPEND --enable-)
add_custom_command(TARGET engine POST_BUILD
  COMMAND ${binaryen}/bin/wasm-opt -O1 --mvp-features ${features} engine.wasm -o engine.wasm
  COMMAND ${CMAKE_COMMAND} -P pack.cmake)
# The page carries it as xz, which is more than a quarter smaller than gzip.
file(CONFIGURE OUTPUT pack.cmake CONTENT
  "file(ARCHIVE_CREATE OUTPUT engine.wasm.xz PATHS engine.wasm FORMAT raw COMPRESSION XZ)")

minikafka_library(tour UNITS 1 FOLDERS scenarios/views/tour)
add_executable(write_course ${wasm}/write_course.cpp)
minikafka_compile_options(write_course)
target_link_libraries(write_course PRIVATE tour views)
target_link_options(write_course PRIVATE -sNODERAWFS -sENVIRONMENT=node -sEXIT_RUNTIME)
