# The oracle sees none of Tuff's headers.
add_library(test_oracle STATIC bytecode.c convex.c model.c)
tuff_configure_test(test_oracle)
target_compile_options(test_oracle PRIVATE -O2)
target_link_libraries(test_oracle PUBLIC m)
