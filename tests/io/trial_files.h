#pragma once

#include "io/disk/files.h"
#include "io/trial/load_trial.h"
#include "io/trial/write_trial.h"
#include "tests/support/folders.h"
#include "tests/support/scenes.h"

namespace bonetrack {

// A small trial on the disk.
class TrialFiles : public testing::Test {
 protected:
  // With these lines after its own.
  Trial Load(const std::string& lines = "") const {
    WriteAtomically(path_, text_ + lines);
    return LoadTrial(path_, {});
  }

  const TempFolder folder_;
  const std::filesystem::path path_ =
      WriteTrial(folder_.path(), MakePhantom({.frames = 6, .width = 48, .height = 32}).trial);
  const std::string text_ = ReadTextFile(path_);
};

}  // namespace bonetrack
