#include "workspace/file_lock.h"

#include <QLockFile>

namespace bonetrack {

FileLock::FileLock(const std::filesystem::path& path)
    : file_(std::make_unique<QLockFile>(QString::fromStdString(path.string()))) {
  file_->setStaleLockTime(0);  // a lock is stale when its process is gone, never by age
  file_->tryLock(0);
}

FileLock::~FileLock() = default;

bool FileLock::held() const { return file_->isLocked(); }
bool FileLock::held_by_another() const { return file_->error() == QLockFile::LockFailedError; }

}  // namespace bonetrack
