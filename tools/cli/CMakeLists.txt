find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(TUFF_STB REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(TUFF_CLI_JSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)

# All but main() is a library, so that tests and fuzz targets can call into it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(tuff_commands STATIC ${sources})
tuff_configure_target(tuff_commands)
target_include_directories(tuff_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_compile_definitions(tuff_commands PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(tuff_commands
  PUBLIC tuff_io tuff_demo tuff
  PRIVATE OpenMP::OpenMP_C PkgConfig::TUFF_STB PkgConfig::TUFF_CLI_JSON)

add_executable(tuff_cli main.c)
tuff_configure_target(tuff_cli)
set_target_properties(tuff_cli PROPERTIES OUTPUT_NAME tuff)
target_compile_definitions(tuff_cli PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(tuff_cli PRIVATE tuff_commands)
