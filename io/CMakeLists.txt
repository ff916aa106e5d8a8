find_package(TIFF REQUIRED GLOBAL)
find_package(PNG REQUIRED GLOBAL)
find_package(JPEG REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)
find_package(pugixml REQUIRED GLOBAL)

bonetrack_library(io)
set_target_properties(bonetrack_io PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(bonetrack_io
  PUBLIC bonetrack_core
  PRIVATE TIFF::TIFF PNG::PNG JPEG::JPEG nlohmann_json::nlohmann_json pugixml::pugixml)

include(${CMAKE_CURRENT_SOURCE_DIR}/Itk.cmake OPTIONAL)
