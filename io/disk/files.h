#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace bonetrack {

// The bytes of a file. Throws FileError, before reading, for one larger than `max_bytes`.
std::string ReadBinaryFile(const std::filesystem::path& path, size_t max_bytes);

// The same for text, as UTF-8 without a byte-order mark. Line ends stay as they are.
std::string ReadTextFile(const std::filesystem::path& path);

// Replaces `path` in one step, so that a reader or a crash finds the old content or the new, never a part.
// Creates missing folders. On failure the old file is intact, and FileError names the cause.
void WriteAtomically(const std::filesystem::path& path, std::string_view bytes);

// Creates `folder` if needed and proves that a file can be written in it. Call it before long work.
void RequireWritableFolder(const std::filesystem::path& folder);

// Copies a file to <name>.1.bak, or the first such number that is free, and returns that.
std::filesystem::path KeepCopy(const std::filesystem::path& path);

// Such as ".tif" for "A.TIF".
std::string LowerCaseExtension(const std::filesystem::path& path);

// 16 hexadecimal digits that stand for a path, the same in every run.
std::string PathDigest(const std::filesystem::path& path);

}  // namespace bonetrack
