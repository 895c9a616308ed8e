tuff_add_suite(kernel LIBRARIES test_support)
