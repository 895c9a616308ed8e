if(NOT TARGET tuff_io)
  return()
endif()
find_package(ZLIB REQUIRED)

tuff_add_suite(io LIBRARIES tuff::io ZLIB::ZLIB ${TUFF_LZ4_LIBRARY})
target_include_directories(test_io PRIVATE ${PROJECT_SOURCE_DIR}/tools/io)
target_compile_definitions(test_io PRIVATE _XOPEN_SOURCE=700
  SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

# Few machines have a locale with a decimal comma, so the tests bring their own. localedef warns of
# the categories that it lacks.
find_program(TUFF_LOCALEDEF localedef)
if(TUFF_LOCALEDEF AND NOT CMAKE_CROSSCOMPILING)
  set(folder ${CMAKE_CURRENT_BINARY_DIR})
  file(WRITE ${folder}/comma.map
       "<code_set_name> ASCII\n<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n")
  file(WRITE ${folder}/comma.source
       "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"<U002E>\"\ngrouping 3\nEND LC_NUMERIC\n")
  execute_process(COMMAND ${TUFF_LOCALEDEF} -c -f ./comma.map -i ./comma.source ./comma
                  WORKING_DIRECTORY ${folder} OUTPUT_QUIET ERROR_QUIET)
  target_compile_definitions(test_io PRIVATE LOCALE_FOLDER="${folder}")
endif()
