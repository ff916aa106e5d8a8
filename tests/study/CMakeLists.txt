bonetrack_test(study bonetrack_study)
