# Everything here stands on the public API alone.
foreach(tool io demo cli)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${tool}/CMakeLists.txt)
    add_subdirectory(${tool})
  endif()
endforeach()
