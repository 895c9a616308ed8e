# What an earlier run found may lie in another environment.
unset(Jolt_DIR CACHE)
unset(embree_DIR CACHE)
find_package(Jolt REQUIRED CONFIG PATHS ${TUFF_BENCH_PEERS} NO_DEFAULT_PATH)
find_package(embree 4 REQUIRED CONFIG PATHS ${TUFF_BENCH_PEERS} NO_DEFAULT_PATH)

# This Jolt was built without its profiler and debug renderer. Its CMake target turns them on in a
# Release build all the same, and Jolt then aborts at start-up.
get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
list(FILTER definitions EXCLUDE REGEX "JPH_PROFILE_ENABLED|JPH_DEBUG_RENDERER")
set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")

add_library(tuff_bench_peers STATIC jolt.cpp jolt_world.cpp jolt_ships.cpp embree.cpp)
tuff_configure_bench(tuff_bench_peers)
target_include_directories(tuff_bench_peers PRIVATE ..)
# Both need the C++ library that came with them, which may be newer than the system's.
target_link_libraries(tuff_bench_peers PRIVATE
  tuff_demo Jolt::Jolt embree ${TUFF_BENCH_PEERS}/lib/libstdc++.so)
