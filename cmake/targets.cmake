set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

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

# A static library of every source file below the current folder, but for its examples.
function(minikafka_library target units)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "^examples/")
  if(NOT PROJECT_IS_TOP_LEVEL)
    list(FILTER sources EXCLUDE REGEX "^(cli|commands|simulated)/")
  endif()
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES OPTIMIZE_DEPENDENCIES ON)  # Archives need not wait.
  minikafka_compile_as_units(${target} ${units})
  minikafka_compile_options(${target})
endfunction()
