tuff_add_suite(crowds LIBRARIES test_support)
