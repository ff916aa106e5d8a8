bonetrack_test(medical bonetrack_medical)
if(NOT BONETRACK_ITK)
  set_tests_properties(medical PROPERTIES DISABLED ON)
endif()
