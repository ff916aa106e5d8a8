#include "io/disk/files.h"

#include <fmt/core.h>

#include <QCryptographicHash>
#include <QFile>
#include <QSaveFile>
#include <QTemporaryFile>
#include <QTextStream>

#include "core/error.h"
#include "core/limits.h"
#include "io/text/text.h"

namespace bonetrack {
namespace {

QString QtPath(const std::filesystem::path& path) { return QString::fromStdString(path.string()); }

FileError CannotWrite(const std::filesystem::path& path, const std::string& cause) {
  return {path,
          fmt::format("cannot write here ({}); free some space, or choose a folder that you may write to",
                      cause)};
}

void CreateFolder(const std::filesystem::path& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) throw CannotWrite(folder, error.message());
}

}  // namespace

std::string ReadBinaryFile(const std::filesystem::path& path, size_t max_bytes) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) throw FileError(path, fmt::format("cannot read it ({}); check the path", error.message()));
  if (!std::filesystem::is_regular_file(status)) throw FileError(path, "is not a file; check the path");
  QFile file(QtPath(path));
  if (static_cast<size_t>(file.size()) > max_bytes) {
    throw FileError(path, fmt::format("has {} MB, and the limit is {} MB; check that it is the right file",
                                      file.size() >> 20, max_bytes >> 20));
  }
  std::string bytes(file.size(), '\0');
  if (!file.open(QIODevice::ReadOnly) || file.read(bytes.data(), std::ssize(bytes)) != std::ssize(bytes)) {
    throw FileError(path, fmt::format("cannot read it ({})", file.errorString().toStdString()));
  }
  return bytes;
}

std::string ReadTextFile(const std::filesystem::path& path) {
  return QTextStream(QByteArray::fromStdString(ReadBinaryFile(path, kMaxTextBytes))).readAll().toStdString();
}

void WriteAtomically(const std::filesystem::path& path, std::string_view bytes) {
  CreateFolder(path.parent_path());
  QSaveFile file(QtPath(path));
  // Unbuffered, because commit() does not notice a buffer that failed to reach a full disk.
  if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered) ||
      file.write(std::to_address(bytes.begin()), std::ssize(bytes)) != std::ssize(bytes) || !file.commit()) {
    throw CannotWrite(path, file.errorString().toStdString());
  }
}

void RequireWritableFolder(const std::filesystem::path& folder) {
  CreateFolder(folder);
  QTemporaryFile probe(QtPath(folder / ".bonetrack-XXXXXX"));
  if (!probe.open() || !probe.putChar('\n') || !probe.flush()) {
    throw CannotWrite(folder, probe.errorString().toStdString());
  }
}

std::string LowerCaseExtension(const std::filesystem::path& path) {
  return LowerCase(path.extension().string());
}

std::filesystem::path KeepCopy(const std::filesystem::path& path) {
  for (int number = 1;; ++number) {
    std::filesystem::path copy = fmt::format("{}.{}.bak", path.string(), number);
    if (std::filesystem::exists(copy)) continue;
    WriteAtomically(copy, ReadBinaryFile(path, kMaxTextBytes));
    return copy;
  }
}

std::string PathDigest(const std::filesystem::path& path) {
  return QCryptographicHash::hash(QByteArray::fromStdString(path.string()), QCryptographicHash::Sha1)
      .toHex()
      .left(16)
      .toStdString();
}

}  // namespace bonetrack
