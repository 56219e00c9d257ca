set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# A unit needs up to 2 GB to compile, and a laptop may have more cores than that allows.
if(PROJECT_IS_TOP_LEVEL)
  cmake_host_system_information(RESULT megabytes QUERY TOTAL_PHYSICAL_MEMORY)
  math(EXPR jobs "(${megabytes} + 1999) / 2000")
  set_property(GLOBAL PROPERTY JOB_POOLS compile=${jobs})
  set(CMAKE_JOB_POOL_COMPILE compile)
endif()

function(minikafka_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${target} PRIVATE MINIKAFKA_VERSION="${PROJECT_VERSION}")
  # Before version 11, fmt is slow to check formats as it compiles. The other presets check them.
  if(fmt_VERSION VERSION_LESS 11)
    target_compile_definitions(${target} PRIVATE $<$<CONFIG:Release>:FMT_CONSTEVAL=>)
  endif()
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers
    # g++ 12 sees overlapping copies and unset optionals in correct uses of the standard library.
    $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local -Wno-restrict -Wno-maybe-uninitialized>
    # clang 19 blames us for a deprecated call inside libstdc++ 12's stable_sort.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
    # g++ spends minutes on inlining large functions, and on collecting its own garbage.
    "$<$<CXX_COMPILER_ID:GNU>:-fno-inline-functions;--param=ggc-min-heapsize=600000>"
    $<$<BOOL:${MINIKAFKA_WERROR}>:-Werror>
    # Events name their source file from the top of the tree, wherever it was built.
    -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/= -fmacro-prefix-map=../=)
endfunction()

# Nearly every file needs these. They take two seconds to read, so they are precompiled.
set(library_headers <algorithm> <array> <chrono> <deque> <functional> <list> <map> <memory>
  <optional> <ranges> <set> <source_location> <span> <string> <unordered_map> <variant> <vector>
  <fmt/format.h> <boost/pfr/core.hpp>)

# Most of the time that a file takes to compile goes into headers and their templates. So, with
# CMAKE_UNITY_BUILD, the target's files are joined into `count` units with about as much source in
# each. Fewer units are quicker from cold, and more are quicker after an edit. Any further arguments
# are files to compile alone. With CMAKE_UNITY_BUILD_BATCH_SIZE=0 the whole target is one unit.
function(minikafka_compile_as_units target count)
  if(CMAKE_UNITY_BUILD_BATCH_SIZE EQUAL 0)
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  list(REMOVE_ITEM sources ${ARGN})
  set(total 0)
  set(middles "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    file(SIZE ${source} size)
    math(EXPR middle "${total} + ${size} / 2")
    list(APPEND middles ${middle})
    math(EXPR total "${total} + ${size}")
  endforeach()
  foreach(source middle IN ZIP_LISTS sources middles)
    math(EXPR unit "${middle} * ${count} / ${total}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

# The source files that these files and folders stand for.
function(minikafka_sources result)
  set(sources "")
  foreach(path IN LISTS ARGN)
    if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${path})
      file(GLOB_RECURSE path CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${path}/*.cpp)
    endif()
    list(APPEND sources ${path})
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# A static library of FILES, and of all below FOLDERS but for the files and folders in EXCEPT.
function(minikafka_library target)
  cmake_parse_arguments(given "" UNITS "FOLDERS;FILES;EXCEPT;ALONE" ${ARGN})
  minikafka_sources(sources ${given_FOLDERS})
  minikafka_sources(left_out ${given_EXCEPT})
  list(REMOVE_ITEM sources ${left_out})
  add_library(${target} STATIC ${sources} ${given_FILES})
  set_target_properties(${target} PROPERTIES OPTIMIZE_DEPENDENCIES ON)  # Archives need not wait.
  minikafka_compile_as_units(${target} ${given_UNITS} ${given_ALONE})
  minikafka_compile_options(${target})
endfunction()
