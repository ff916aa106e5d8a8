cmake_minimum_required(VERSION 3.25)
project(Bonetrack VERSION 0.1.0 LANGUAGES C CXX)

option(BONETRACK_GUI "Build the desktop application" ON)
option(BONETRACK_TESTS "Build the tests" ON)

include(cmake/Targets.cmake)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLib REQUIRED IMPORTED_TARGET glib-2.0>=2.72)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network)

# Each folder uses only those above it.
foreach(folder core io gpu anatomy tracking workspace study socket_server)
  add_subdirectory(${folder})
endforeach()
if(BONETRACK_GUI)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
add_subdirectory(packaging)

if(BONETRACK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
