# The manual's examples. Each checks its own outcome.
set(examples ${PROJECT_SOURCE_DIR}/docs/examples)
find_package(OpenMP REQUIRED COMPONENTS C)

file(GLOB sources CONFIGURE_DEPENDS ${examples}/*.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  tuff_configure_target(example_${name})
  target_link_libraries(example_${name} PRIVATE tuff::tuff OpenMP::OpenMP_C)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()

# Python cannot load a library that needs a sanitizer's runtime.
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  add_test(NAME example_height_map
           COMMAND Python3::Interpreter ${examples}/height_map.py $<TARGET_FILE:tuff_shared>)
endif()
