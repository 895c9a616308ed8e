tuff_add_suite(bits LIBRARIES test_support)
