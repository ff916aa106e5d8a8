# The readers are used by name, so ITK's factory registration (UseITK.cmake) and its other formats stay out.
find_package(ITK 5.2 REQUIRED COMPONENTS ITKIOGDCM ITKIOMeta ITKIONIFTI ITKIONRRD ITKTransformFactory)
target_include_directories(bonetrack_io SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(bonetrack_io PRIVATE ${ITK_LIBRARIES})
# ITK's headers would bring a second, older Eigen into the same translation unit.
target_compile_definitions(bonetrack_io PRIVATE ITK_USE_SYSTEM_EIGEN)
