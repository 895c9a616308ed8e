# What Tuff's own targets share. Nothing here reaches a host project's targets.

# Programs have the chunk size compiled in, so libraries with another size have another name.
set(tuff_library_suffix "")
if(NOT TUFF_CHUNK_DIM EQUAL 16)
  set(tuff_library_suffix -chunk${TUFF_CHUNK_DIM})
endif()

if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
  message(FATAL_ERROR "cl.exe has no vector operators. Build Tuff with clang-cl (cmake -T ClangCL), "
                      "and link to it from code that cl.exe compiles.")
endif()

# Adds options in GCC's spelling. clang-cl would ignore some of them, and then give other bits.
function(tuff_compile_options target)
  if(CMAKE_C_COMPILER_FRONTEND_VARIANT STREQUAL "MSVC")
    list(TRANSFORM ARGN PREPEND /clang:)
  endif()
  target_compile_options(${target} PRIVATE ${ARGN})
endfunction()

function(tuff_configure_target target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  tuff_compile_options(${target} -Wall -Wextra -Wconversion -Wshadow -ffp-contract=off)
  # MinGW's isfinite() and isnan() set this warning off for every double.
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
  if(TUFF_WERROR)
    tuff_compile_options(${target} -Werror)
  endif()
endfunction()

# Makes the shared library tuff::PUBLIC_NAME. A host project builds it only if it links to it.
function(tuff_add_shared target file_name public_name)
  add_library(${target} SHARED ${ARGN})
  add_library(tuff::${public_name} ALIAS ${target})
  tuff_configure_target(${target})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${file_name}${tuff_library_suffix} EXPORT_NAME ${public_name} LINKER_LANGUAGE C
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    EXCLUDE_FROM_ALL $<NOT:$<BOOL:${PROJECT_IS_TOP_LEVEL}>>)
  if(MINGW)
    target_link_options(${target} PRIVATE -static-libgcc) # Or it needs MinGW's DLL beside it.
  endif()
  # Its import library would have the static library's name.
  if(MSVC)
    set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_NAME ${file_name}${tuff_library_suffix}-dll)
  endif()
endfunction()
