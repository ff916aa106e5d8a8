cmake_minimum_required(VERSION 3.25)
project(Bonetrack VERSION 0.1.0 LANGUAGES C CXX)

option(BONETRACK_GUI "Build the desktop application" ON)
option(BONETRACK_TESTS "Build the tests" ON)

include(cmake/Targets.cmake)

# Each folder uses only those above it.
add_subdirectory(core)

if(BONETRACK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
