bonetrack_test(core bonetrack_core)
