#pragma once

#include <filesystem>
#include <memory>

class QLockFile;

namespace bonetrack {

// A claim that other processes can see. It ends with this object or with its process.
class FileLock {
 public:
  // Does not wait. `path` names the lock file itself, in a folder that exists.
  explicit FileLock(const std::filesystem::path& path);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  bool held() const;
  bool held_by_another() const;  // neither is true where the folder cannot be written

 private:
  std::unique_ptr<QLockFile> file_;
};

}  // namespace bonetrack
