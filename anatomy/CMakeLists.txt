find_package(VTK 9.1 REQUIRED COMPONENTS ImagingMorphological)

bonetrack_library(anatomy)
target_link_libraries(bonetrack_anatomy
  PUBLIC bonetrack_core bonetrack_medical
  PRIVATE VTK::ImagingMorphological)
