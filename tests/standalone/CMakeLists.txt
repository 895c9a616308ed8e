# Programs without Criterion, which runs neither under ThreadSanitizer nor in the cross builds.
foreach(program golden threads copies)
  add_executable(${program} ${program}.c)
  tuff_configure_test(${program})
  target_link_libraries(${program} PRIVATE test_support)
  add_test(NAME ${program} COMMAND ${program})
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(check ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh)
  add_test(NAME kernel_symbols COMMAND ${check} ${CMAKE_CURRENT_SOURCE_DIR}/symbols_kernel.txt
           $<TARGET_FILE:tuff_shared> $<TARGET_FILE:tuff>)
  add_test(NAME io_symbols COMMAND ${check} ${CMAKE_CURRENT_SOURCE_DIR}/symbols_io.txt
           $<TARGET_FILE:tuff_io_shared> $<TARGET_FILE:tuff_io>)
endif()
