# The npm package's module: the kernel, the readers and the built-in worlds, for WebAssembly.
# scripts/build-js configures it, runs the generator and builds it.
cmake_minimum_required(VERSION 3.21)
project(tuff_js LANGUAGES C)

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_EXECUTABLE_SUFFIX .wasm)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
set(sources ${root}/build/js/sources)
# The shared library is never built, but as a static one it would have the same name.
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS ON)
add_subdirectory(${root} tuff EXCLUDE_FROM_ALL)

# Clang 14 has no other model for errno.
add_compile_options(-ftls-model=local-exec)

# Only this header is taken from the host's include folder.
find_file(TUFF_XXHASH_HEADER xxhash.h PATHS /usr/include REQUIRED)
configure_file(${TUFF_XXHASH_HEADER} include/xxhash.h COPYONLY)

list(APPEND zlib adler32 crc32 deflate inffast inflate inftrees trees zutil)
list(TRANSFORM zlib REPLACE "(.+)" ${sources}/zlib/\\1.c)
add_library(libraries OBJECT ${zlib} ${sources}/cjson/cJSON.c ${sources}/lz4/lib/lz4.c)
target_compile_options(libraries PRIVATE -O2 -w)
target_include_directories(libraries SYSTEM PUBLIC
  ${sources} ${sources}/zlib ${sources}/lz4/lib ${PROJECT_BINARY_DIR}/include)

file(GLOB_RECURSE tools CONFIGURE_DEPENDS ${root}/tools/io/*.c ${root}/tools/demo/*.c)
list(FILTER tools EXCLUDE REGEX "/io/base/file[^/]*\\.c$")
add_executable(tuff_module ${tools} no_files.c)
target_compile_options(tuff_module PRIVATE -std=c11 -O2 -ffp-contract=off)
target_compile_definitions(tuff_module PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(tuff_module PRIVATE ${root}/tools ${root}/tools/io)
target_link_libraries(tuff_module PRIVATE tuff::tuff libraries)
target_link_options(tuff_module PRIVATE -mexec-model=reactor -Wl,--strip-all
  -Wl,--max-memory=2147483648 -Wl,@${PROJECT_BINARY_DIR}/exports.txt)
set_target_properties(tuff_module PROPERTIES
  OUTPUT_NAME tuff LINK_DEPENDS ${PROJECT_BINARY_DIR}/exports.txt)

# The golden run, as a WASI command.
file(GLOB support CONFIGURE_DEPENDS ${root}/tests/support/*.c ${root}/tests/oracle/*.c)
list(FILTER support EXCLUDE REGEX "/threads\\.c$")
add_executable(golden EXCLUDE_FROM_ALL ${root}/tests/standalone/golden.c ${support})
target_compile_options(golden PRIVATE -O1 -ffp-contract=off)
# The run stays in the only rounding mode that there is.
target_compile_definitions(golden PRIVATE FE_UPWARD=FE_TONEAREST FE_TOWARDZERO=FE_TONEAREST)
target_include_directories(golden PRIVATE ${root}/tests)
target_link_libraries(golden PRIVATE tuff::tuff)
