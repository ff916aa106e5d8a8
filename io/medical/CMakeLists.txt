bonetrack_library(medical EXCEPT itk/)
target_link_libraries(bonetrack_medical PUBLIC bonetrack_io)
if(NOT BONETRACK_ITK)
  target_sources(bonetrack_medical PRIVATE itk/absent.cpp)
  return()
endif()

# The readers are used by name, so ITK's factory registration (UseITK.cmake) and its other formats stay out.
find_package(ITK 5.2 REQUIRED COMPONENTS ITKIOGDCM ITKIOMeta ITKIONIFTI ITKIONRRD ITKTransformFactory)
target_sources(bonetrack_medical PRIVATE itk/image.cpp itk/transform.cpp)
target_include_directories(bonetrack_medical SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(bonetrack_medical PRIVATE ${ITK_LIBRARIES})
# ITK's headers would bring a second, older Eigen into the same translation unit.
target_compile_definitions(bonetrack_medical PRIVATE ITK_USE_SYSTEM_EIGEN)
