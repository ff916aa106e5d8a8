#pragma once

#include <condition_variable>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/document.h"
#include "workspace/file_lock.h"

namespace bonetrack {

struct RecoveryFile {
  std::filesystem::path path;
  std::chrono::system_clock::time_point written;
};

// Those of processes that have ended, beside the trial and in the user's state folder, newest first.
std::vector<RecoveryFile> FindRecoveryFiles(const Trial& trial);

// Keeps unsaved work in a recovery file of its own, from a background thread.
class Autosave {
 public:
  explicit Autosave(std::shared_ptr<const Trial> trial);
  ~Autosave();  // finishes the last update
  Autosave(const Autosave&) = delete;
  Autosave& operator=(const Autosave&) = delete;

  // Without a document, nothing is unsaved and the file is deleted.
  void Update(std::optional<Document> unsaved);
  // Waits for the last update.
  void Flush();
  // Why the last write failed, or empty.
  std::string problem() const;

 private:
  void Loop(const std::stop_token& quit);
  void Write(const std::optional<Document>& unsaved);

  std::shared_ptr<const Trial> trial_;
  std::filesystem::path path_;
  std::unique_ptr<FileLock> lock_;  // tells other processes that this one lives

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Document> unsaved_;
  uint64_t wanted_ = 0;
  uint64_t written_ = 0;
  std::string problem_;
  std::jthread thread_;
};

}  // namespace bonetrack
