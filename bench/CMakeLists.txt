enable_language(CXX)
find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
set(TUFF_BENCH_RELEASE "" CACHE PATH "A folder with release 1.0 in source/, built in build/")
set(TUFF_BENCH_PEERS "" CACHE PATH "A conda environment that holds jolt-physics and embree")

# The rivals get every instruction of this CPU, and fused multiply-adds. Tuff stays as it is built.
function(tuff_configure_bench target)
  tuff_configure_target(${target})
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_VISIBILITY_PRESET hidden)
  target_compile_options(${target} PRIVATE -O3 -march=native -ffp-contract=fast -fno-math-errno)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

# These also go into the modules, so they may use only what release 1.0 has.
set(module_sources workload/scenery.cpp workload/stage.cpp
  ours/edits.cpp ours/entities.cpp ours/ours.cpp ours/queries.cpp ours/snapshots.cpp)
add_library(tuff_bench_ours STATIC ${module_sources})
tuff_configure_bench(tuff_bench_ours)
target_link_libraries(tuff_bench_ours PUBLIC tuff_demo tuff_io OpenMP::OpenMP_CXX)

function(tuff_add_bench_module target)
  add_library(${target} MODULE EXCLUDE_FROM_ALL ours/module.cpp ${ARGN})
  tuff_configure_bench(${target})
  # Hiding the library inside keeps it apart from the one in the program that loads it.
  target_link_options(${target} PRIVATE -Wl,--exclude-libs,ALL -Wl,--no-undefined)
endfunction()

tuff_add_bench_module(tuff_bench_module)
target_link_libraries(tuff_bench_module PRIVATE tuff_bench_ours)

if(IS_DIRECTORY "${TUFF_BENCH_RELEASE}")
  tuff_add_bench_module(tuff_bench_release ${module_sources})
  set(folders source/include source/tools build/include)
  set(archives build/lib/libtuff_demo.a build/lib/libtuff-io.a build/lib/libtuff.a)
  list(TRANSFORM folders PREPEND ${TUFF_BENCH_RELEASE}/)
  list(TRANSFORM archives PREPEND ${TUFF_BENCH_RELEASE}/)
  target_include_directories(tuff_bench_release PRIVATE ${folders})
  target_link_libraries(tuff_bench_release PRIVATE ${archives} z cjson OpenMP::OpenMP_CXX)
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
  harness/*.cpp ours/*.cpp plain/*.cpp workload/*.cpp)
list(REMOVE_ITEM sources ${module_sources} ours/module.cpp)
add_executable(tuff_bench main.cpp ${sources})
tuff_configure_bench(tuff_bench)
# Their loops run a few times each, and are slower when vectorised.
set_source_files_properties(plain/contacts.cpp plain/move.cpp plain/sphere.cpp PROPERTIES
  COMPILE_OPTIONS -fno-tree-vectorize)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS
  "TUFF_BENCH_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\"")
target_link_libraries(tuff_bench PRIVATE tuff_bench_ours benchmark::benchmark ${CMAKE_DL_LIBS})

if(IS_DIRECTORY "${TUFF_BENCH_PEERS}")
  add_subdirectory(peers)
  set_source_files_properties(harness/plan.cpp PROPERTIES COMPILE_DEFINITIONS TUFF_BENCH_PEERS)
  target_link_libraries(tuff_bench PRIVATE tuff_bench_peers)
endif()
