cmake_minimum_required(VERSION 3.21)
project(tuff_python LANGUAGES C CXX)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS ${SKBUILD_SABI_COMPONENT})
find_package(nanobind 2.4 CONFIG REQUIRED)
find_package(Threads REQUIRED)

# The readers without the command, whose libraries the package does not need.
add_subdirectory(../.. tuff EXCLUDE_FROM_ALL)
add_subdirectory(../../tools/io tuff-io EXCLUDE_FROM_ALL)

nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS native/module.cpp)
set_target_properties(_native PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(_native PRIVATE tuff::io Threads::Threads)
if(NOT MSVC)
  target_compile_options(_native PRIVATE -Wall -Wextra $<$<BOOL:${TUFF_WERROR}>:-Werror>)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Another copy of Tuff in the process must not stand in for this one.
  target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
endif()
install(TARGETS _native LIBRARY DESTINATION tuff)

# The C program that the tests and the benchmark compare with.
add_executable(reference EXCLUDE_FROM_ALL tests/reference.c)
tuff_configure_target(reference)
target_link_libraries(reference PRIVATE tuff::io_shared)
