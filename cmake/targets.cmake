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

# Most of the time that a file takes to compile goes into headers and their templates. So, with
# CMAKE_UNITY_BUILD, the target's files are compiled as this many units.
function(minikafka_compile_as_units target count)
  get_target_property(sources ${target} SOURCES)
  list(LENGTH sources files)
  math(EXPR size "(${files} + ${count} - 1) / ${count}")
  if(NOT CMAKE_UNITY_BUILD_BATCH_SIZE EQUAL 0)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE ${size})
  endif()
endfunction()

# A static library of FILES, and of the source files below FOLDERS but for those whose paths
# contain something in EXCEPT.
function(minikafka_library target)
  cmake_parse_arguments(given "" UNITS "FOLDERS;FILES;EXCEPT" ${ARGN})
  list(TRANSFORM given_FOLDERS APPEND /*.cpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${given_FOLDERS})
  foreach(pattern IN LISTS given_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${pattern})
  endforeach()
  add_library(${target} STATIC ${sources} ${given_FILES})
  set_target_properties(${target} PROPERTIES OPTIMIZE_DEPENDENCIES ON)  # Archives need not wait.
  minikafka_compile_as_units(${target} ${given_UNITS})
  minikafka_compile_options(${target})
endfunction()
