# These drive the built programs as users do. scripts/test makes the virtual environment.
find_program(BONETRACK_TEST_PYTHON python3 HINTS ${PROJECT_BINARY_DIR}/venv/bin NO_CACHE)
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  get_filename_component(name ${module} NAME_WE)
  string(REPLACE "test_" "cli_" test ${name})
  add_test(NAME ${test} COMMAND ${BONETRACK_TEST_PYTHON} -B -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${test} PROPERTIES TIMEOUT 900 ENVIRONMENT BONETRACK_BIN=${PROJECT_BINARY_DIR}/bin)
endforeach()

add_executable(decode_image decode_image.cpp)
target_link_libraries(decode_image PRIVATE bonetrack_io)
set_target_properties(decode_image PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
