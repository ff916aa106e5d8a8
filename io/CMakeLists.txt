find_package(TIFF 4.5 REQUIRED GLOBAL)
find_package(PNG REQUIRED GLOBAL)
find_package(JPEG REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)
find_package(pugixml REQUIRED GLOBAL)
# The readers are used by name, so ITK's factory registration (UseITK.cmake) and its other formats stay out.
find_package(ITK 5.2 REQUIRED COMPONENTS ITKIOGDCM ITKIOMeta ITKIONIFTI ITKIONRRD ITKTransformFactory)

bonetrack_library(io)
target_include_directories(bonetrack_io SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(bonetrack_io
  PUBLIC bonetrack_core nlohmann_json::nlohmann_json
  PRIVATE TIFF::TIFF PNG::PNG JPEG::JPEG pugixml::pugixml PkgConfig::GLib ${ITK_LIBRARIES})
# ITK's headers would bring a second, older Eigen into the same translation unit.
target_compile_definitions(bonetrack_io PRIVATE ITK_USE_SYSTEM_EIGEN)
# Debian's ITK has feature tables for GCC alone, and stops other compilers. This skips them.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  target_compile_definitions(bonetrack_io PRIVATE ITK_COMPILER_DETECTION_H ITK_NOEXCEPT=noexcept
                                                  ITK_COMPILER_CXX_STATIC_ASSERT=1)
endif()
