#pragma once

#include "io/medical/medical_image_file.h"
#include "io/medical/transform_file.h"
#include "io/trial/medical_readers.h"

namespace bonetrack {

// For LoadTrial.
inline MedicalReaders ItkReaders() {
  return {.volume = ReadMedicalVolume, .rigid_transform = ReadRigidTransformFile};
}

}  // namespace bonetrack
