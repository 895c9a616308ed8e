file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

find_package(ZLIB)
set(iconv "")
if(NOT WIN32)
  find_package(Iconv REQUIRED)
  if(NOT Iconv_IS_BUILT_IN)
    set(iconv Iconv::Iconv)
  endif()
endif()
find_path(TUFF_CJSON_DIR cjson/cJSON.h)
find_library(TUFF_CJSON_LIBRARY cjson)
find_path(TUFF_LZ4_DIR lz4.h)
find_library(TUFF_LZ4_LIBRARY lz4)
find_path(TUFF_XXHASH_DIR xxhash.h)
if(NOT (ZLIB_FOUND AND TUFF_CJSON_DIR AND TUFF_CJSON_LIBRARY AND TUFF_LZ4_DIR AND TUFF_LZ4_LIBRARY
        AND TUFF_XXHASH_DIR))
  message(FATAL_ERROR "libtuff-io needs zlib, cJSON, LZ4 and xxHash's header. Install them (Debian: "
                      "zlib1g-dev, libcjson-dev, liblz4-dev and libxxhash-dev), or set "
                      "TUFF_BUILD_TOOLS=OFF to build the kernel alone.")
endif()

add_library(tuff_io STATIC ${sources})
tuff_configure_target(tuff_io)
set_target_properties(tuff_io PROPERTIES OUTPUT_NAME tuff-io EXPORT_NAME io)
target_compile_definitions(tuff_io PRIVATE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
target_include_directories(tuff_io PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(tuff_io SYSTEM PRIVATE ${TUFF_CJSON_DIR} ${TUFF_LZ4_DIR} ${TUFF_XXHASH_DIR})
# The installed package names them plainly, so that it does not hold this machine's paths.
target_link_libraries(tuff_io PUBLIC tuff::tuff
  PRIVATE "$<BUILD_INTERFACE:ZLIB::ZLIB;${TUFF_CJSON_LIBRARY};${TUFF_LZ4_LIBRARY}>"
          "$<INSTALL_INTERFACE:z;cjson;lz4>")
if(iconv)
  target_link_libraries(tuff_io PRIVATE "$<BUILD_INTERFACE:Iconv::Iconv>" "$<INSTALL_INTERFACE:iconv>")
endif()
add_library(tuff::io ALIAS tuff_io)

tuff_add_shared(tuff_io_shared tuff-io io_shared $<TARGET_OBJECTS:tuff_io>)
add_dependencies(tuff_io_shared tuff_io)
target_link_libraries(tuff_io_shared PUBLIC tuff::shared
  PRIVATE ZLIB::ZLIB ${iconv} ${TUFF_CJSON_LIBRARY} ${TUFF_LZ4_LIBRARY})
set_target_properties(tuff_io_shared PROPERTIES INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
