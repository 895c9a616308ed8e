tuff_add_suite(demo LIBRARIES tuff_demo)
