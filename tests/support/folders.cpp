#include "tests/support/folders.h"

#include <cstdlib>
#include <random>
#include <string>

namespace bonetrack {

TempFolder::TempFolder() {
  std::random_device random;
  do {
    path_ = std::filesystem::temp_directory_path() / ("bonetrack-test-" + std::to_string(random()));
  } while (!std::filesystem::create_directory(path_));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path SourceFolder() { return BONETRACK_SOURCE_DIR; }

std::optional<std::filesystem::path> RealDataFolder() {
  const char* folder = std::getenv("BONETRACK_TEST_DATA");
  if (folder == nullptr || !std::filesystem::is_directory(folder)) return std::nullopt;
  return folder;
}

}  // namespace bonetrack
