# scripts/fuzz builds and runs these.
find_package(ZLIB REQUIRED)

function(tuff_configure_fuzz_part target)
  tuff_configure_target(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE _POSIX_C_SOURCE=200809L)
  target_link_libraries(${target} PRIVATE tuff::io ${ARGN})
endfunction()

add_library(fuzz_support STATIC entry.c fuzz.c scene.c ../io/samples.c ../io/minecraft_samples.c
  ../io/save_sample.c)
tuff_configure_fuzz_part(fuzz_support ZLIB::ZLIB ${TUFF_LZ4_LIBRARY})
add_executable(fuzz_seeds seeds.c)
tuff_configure_fuzz_part(fuzz_seeds fuzz_support)

# tuff_add_fuzzer(NAME SOURCE [FORMAT]) makes fuzz_NAME. A source that serves several formats is told
# which.
function(tuff_add_fuzzer name source)
  add_executable(fuzz_${name} ${source})
  tuff_configure_fuzz_part(fuzz_${name} fuzz_support)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  if(ARGN)
    target_compile_definitions(fuzz_${name} PRIVATE FORMAT=TUFF_FORMAT_${ARGN})
  endif()
endfunction()

tuff_add_fuzzer(bytecode bytecode.c)
tuff_add_fuzzer(shape_text shape_text.c)
tuff_add_fuzzer(mask_text mask_text.c)
tuff_add_fuzzer(vox world.c VOX)
tuff_add_fuzzer(schem world.c SCHEM)
# Only reading tells the formats of NBT apart, so these two differ in their seeds.
tuff_add_fuzzer(litematic world.c SCHEM)
tuff_add_fuzzer(structure world.c SCHEM)
tuff_add_fuzzer(anvil anvil.c)
tuff_add_fuzzer(save save.c)
tuff_add_fuzzer(scn world.c SCN)
tuff_add_fuzzer(block_table block_table.c)
tuff_add_fuzzer(obj mesh.c OBJ)
tuff_add_fuzzer(stl mesh.c STL)
tuff_add_fuzzer(query_lines query_lines.c)
target_link_libraries(fuzz_query_lines PRIVATE tuff_commands)
tuff_add_fuzzer(backends "backends.c;backends_edits.c;backends_queries.c;../bits/general_path.c")
target_include_directories(fuzz_backends PRIVATE ${PROJECT_SOURCE_DIR}/kernel)
