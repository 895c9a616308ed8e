file(GLOB sources CONFIGURE_DEPENDS *.c)
if(TARGET tuff_io)
  set(io tuff::io)
else()
  list(FILTER sources EXCLUDE REGEX "/saves\\.c$")
endif()
tuff_add_suite(ships SOURCES ${sources} ../kernel/fixture.c ../bits/general_path.c
               LIBRARIES test_support ${io})
target_include_directories(test_ships PRIVATE ${PROJECT_SOURCE_DIR}/kernel)
