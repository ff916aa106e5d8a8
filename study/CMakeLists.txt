bonetrack_library(study)
target_link_libraries(bonetrack_study PUBLIC bonetrack_workspace PRIVATE Qt6::Core)
