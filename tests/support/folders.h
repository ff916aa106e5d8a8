#pragma once

#include <filesystem>
#include <optional>

namespace bonetrack {

// An empty folder that is removed with this object.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::filesystem::path SourceFolder();

// The real recordings named by BONETRACK_TEST_DATA. Tests that need them skip without.
std::optional<std::filesystem::path> RealDataFolder();

}  // namespace bonetrack
