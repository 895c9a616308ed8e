file(GLOB sources CONFIGURE_DEPENDS *.c)
if(NOT TARGET tuff_io)
  list(FILTER sources EXCLUDE REGEX "/io_[a-z_]*\\.c$")
endif()
tuff_add_suite(shape SOURCES ${sources} LIBRARIES $<TARGET_NAME_IF_EXISTS:tuff_io>)
# The pieces of a block part are checked through the kernel's own header.
target_include_directories(test_shape PRIVATE ${PROJECT_SOURCE_DIR}/kernel)

if(TARGET tuff_cli)
  add_test(NAME shape_command
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command.sh ${CMAKE_CROSSCOMPILING_EMULATOR}
            $<TARGET_FILE:tuff_cli>)
endif()

function(add_layer_macro_test name language layers)
  add_test(NAME ${name}
    COMMAND ${CMAKE_C_COMPILER} -x ${language} -fsyntax-only -DLAYER_LIST=${layers}
            -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_BINARY_DIR}/include
            ${CMAKE_CURRENT_SOURCE_DIR}/compile/layer_list.c)
endfunction()

set(languages c)
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND languages c++)
endif()
foreach(language IN LISTS languages)
  add_layer_macro_test(good_layers_compile_as_${language} ${language} 1,32)
  foreach(bad 0 33 -1)
    set(name layer_${bad}_fails_to_compile_as_${language})
    add_layer_macro_test(${name} ${language} 1,${bad})
    set_tests_properties(${name} PROPERTIES
      PASS_REGULAR_EXPRESSION "error[^\n]*layers.are.numbered.1.to.32")
  endforeach()
endforeach()
