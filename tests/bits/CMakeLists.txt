tuff_add_suite(bits LIBRARIES test_support)
target_include_directories(test_bits PRIVATE ${PROJECT_SOURCE_DIR}/kernel)
