# What a user takes away: the libraries and the command.

add_custom_target(tuff_products)
foreach(target tuff tuff_shared tuff_io tuff_io_shared tuff_cli)
  if(TARGET ${target})
    add_dependencies(tuff_products ${target})
  endif()
endforeach()
