bonetrack_library(test_support)
target_link_libraries(bonetrack_test_support PUBLIC bonetrack_core GTest::gmock)
target_compile_definitions(bonetrack_test_support PRIVATE BONETRACK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
