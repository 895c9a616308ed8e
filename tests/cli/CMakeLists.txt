if(TARGET tuff_cli)
  tuff_add_suite(cli LIBRARIES tuff_commands ${TUFF_CJSON_LIBRARY})
  target_include_directories(test_cli SYSTEM PRIVATE ${TUFF_STB_DIR} ${TUFF_CJSON_DIR})
  target_compile_definitions(test_cli PRIVATE _XOPEN_SOURCE=700
    TUFF_FOLDER="$<TARGET_FILE_DIR:tuff_cli>" DOCS_FOLDER="${PROJECT_SOURCE_DIR}/docs")
  add_dependencies(test_cli tuff_cli)
endif()
