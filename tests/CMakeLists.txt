find_package(GTest REQUIRED GLOBAL)
add_compile_options($<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>) # compiles faster

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS folders)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
