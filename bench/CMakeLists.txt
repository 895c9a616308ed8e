enable_language(CXX)
find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
set(TUFF_BENCH_PEERS "" CACHE PATH "A conda environment that holds jolt-physics and embree")

# The rivals get every instruction of this CPU, and fused multiply-adds. Tuff stays as it is built.
function(tuff_configure_bench target)
  tuff_configure_target(${target})
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_VISIBILITY_PRESET hidden)
  target_compile_options(${target} PRIVATE -O3 -march=native -ffp-contract=fast -fno-math-errno)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

add_library(tuff_bench_ours STATIC
  workload/stage.cpp ours/ours.cpp ours/queries.cpp ours/entities.cpp ours/edits.cpp)
tuff_configure_bench(tuff_bench_ours)
target_link_libraries(tuff_bench_ours PUBLIC tuff_demo tuff_io OpenMP::OpenMP_CXX)

add_library(tuff_bench_module MODULE EXCLUDE_FROM_ALL ours/module.cpp)
tuff_configure_bench(tuff_bench_module)
# Hiding the library inside keeps it apart from the one in the program that loads it.
target_link_libraries(tuff_bench_module PRIVATE tuff_bench_ours -Wl,--exclude-libs,ALL)

file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp plain/*.cpp)
add_executable(tuff_bench main.cpp ${sources} workload/inputs.cpp workload/tree.cpp)
tuff_configure_bench(tuff_bench)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS
  "TUFF_BENCH_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\"")
target_link_libraries(tuff_bench PRIVATE tuff_bench_ours benchmark::benchmark ${CMAKE_DL_LIBS})

if(IS_DIRECTORY "${TUFF_BENCH_PEERS}")
  add_subdirectory(peers)
  set_source_files_properties(harness/plan.cpp PROPERTIES COMPILE_DEFINITIONS TUFF_BENCH_PEERS)
  target_link_libraries(tuff_bench PRIVATE tuff_bench_peers)
endif()
