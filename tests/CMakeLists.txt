find_package(PkgConfig REQUIRED)
pkg_check_modules(Criterion REQUIRED IMPORTED_TARGET criterion)

# tuff_add_suite(NAME [SOURCES file...] [LIBRARIES target...])
# Makes the Criterion program test_NAME, from every C file in the calling folder unless SOURCES are
# given, and registers it with CTest.
function(tuff_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "SOURCES;LIBRARIES")
  list(APPEND suite_SOURCES ${suite_UNPARSED_ARGUMENTS})
  if(NOT suite_SOURCES)
    file(GLOB suite_SOURCES CONFIGURE_DEPENDS *.c)
  endif()
  add_executable(test_${name} ${suite_SOURCES})
  tuff_configure_test(test_${name})
  target_link_libraries(test_${name} PRIVATE ${suite_LIBRARIES} tuff::tuff PkgConfig::Criterion)
  add_test(NAME ${name} COMMAND test_${name} --timeout 600)
  # Criterion takes a worker that exits with a leak report for one that passed, but not one that
  # aborts.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1")
endfunction()

function(tuff_configure_test target)
  tuff_configure_target(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Tests are compiled for every preset, and spend their time in the library.
  target_compile_options(${target} PRIVATE -O1)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "/(fuzz|package)/CMakeLists.txt$")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
