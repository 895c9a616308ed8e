tuff_add_suite(world LIBRARIES test_support)
# Bitmaps and the directory are checked through the kernel's own headers.
target_include_directories(test_world PRIVATE ${PROJECT_SOURCE_DIR}/kernel)
target_compile_options(test_world PRIVATE -fwrapv)
