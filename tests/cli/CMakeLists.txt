if(TARGET tuff_cli)
  tuff_add_suite(cli LIBRARIES tuff_commands PkgConfig::TUFF_STB PkgConfig::TUFF_CLI_JSON)
  target_compile_definitions(test_cli PRIVATE _XOPEN_SOURCE=700
    TUFF_FOLDER="$<TARGET_FILE_DIR:tuff_cli>" DOCS_FOLDER="${PROJECT_SOURCE_DIR}/docs")
  add_dependencies(test_cli tuff_cli)
endif()
