find_package(OpenMP COMPONENTS C)
find_path(TUFF_STB_DIR stb_image_write.h PATH_SUFFIXES stb)
if(NOT TUFF_STB_DIR)
  message(FATAL_ERROR "The tuff command needs stb_image_write.h. Install it (Debian: libstb-dev), "
                      "or set TUFF_STB_DIR to its folder.")
endif()

# All but main() is a library, so that tests and fuzz targets can call into it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(tuff_commands STATIC ${sources})
tuff_configure_target(tuff_commands)
target_include_directories(tuff_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_compile_definitions(tuff_commands PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(tuff_commands SYSTEM PRIVATE ${TUFF_STB_DIR} ${TUFF_CJSON_DIR})
target_link_libraries(tuff_commands PUBLIC tuff_io tuff_demo tuff PRIVATE ${TUFF_CJSON_LIBRARY})
if(MINGW)
  target_link_libraries(tuff_commands PRIVATE winpthread) # For clock_gettime().
endif()
if(OpenMP_C_FOUND)
  target_link_libraries(tuff_commands PRIVATE OpenMP::OpenMP_C)
endif()

add_executable(tuff_cli main.c)
tuff_configure_target(tuff_cli)
# On Windows its import library would otherwise replace the kernel's.
set_target_properties(tuff_cli PROPERTIES OUTPUT_NAME tuff ARCHIVE_OUTPUT_NAME tuff-command)
target_compile_definitions(tuff_cli PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(tuff_cli PRIVATE tuff_commands)
