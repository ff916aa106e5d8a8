find_package(CLI11 REQUIRED)

# Each <name>_command.cpp defines Add<Name>Command, which main.cpp calls through this generated list.
file(GLOB command_files CONFIGURE_DEPENDS *_command.cpp)
set(command_list "")
foreach(file IN LISTS command_files)
  string(REGEX MATCH "/([a-z])([a-z]*)_command.cpp$" match ${file})
  string(TOUPPER ${CMAKE_MATCH_1} initial)
  string(APPEND command_list "BONETRACK_COMMAND(Add${initial}${CMAKE_MATCH_2}Command)\n")
endforeach()
file(CONFIGURE OUTPUT command_list.inc CONTENT "${command_list}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/gui_[a-z_]*.cpp$")
add_executable(bonetrack ${sources})
target_include_directories(bonetrack PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# CLI11 compiles slowly, so it is compiled once.
set_target_properties(bonetrack PROPERTIES COMPILE_WARNING_AS_ERROR ${BONETRACK_WERROR} UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(bonetrack PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
target_link_libraries(bonetrack PRIVATE CLI11::CLI11 Qt6::Core bonetrack_socket_server)

if(BONETRACK_GUI)
  add_executable(bonetrack-gui gui_main.cpp)
  set_target_properties(bonetrack-gui PROPERTIES COMPILE_WARNING_AS_ERROR ${BONETRACK_WERROR})
  target_compile_options(bonetrack-gui PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  target_link_libraries(bonetrack-gui PRIVATE CLI11::CLI11 bonetrack_ui)
endif()
