#include "io/cameras/corrections_file.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "io/cameras/stored_correction.h"
#include "io/disk/files.h"

namespace bonetrack {
namespace {

constexpr const char* kCorrectionsFormat = "bonetrack-corrections";
constexpr int kCorrectionsVersion = 1;

std::vector<StoredCorrection> ParseStoredCorrections(std::string_view text,
                                                     const std::filesystem::path& path) {
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    if (json.at("format") != kCorrectionsFormat) throw Error("it is another kind of file");
    if (json.at("format_version") == kCorrectionsVersion) return JsonStoredCorrections(json.at("cameras"));
  } catch (const std::exception& error) {
    throw FileError(
        path,
        fmt::format("is not a corrections file ({}); make one with track --save-corrections", error.what()));
  }
  throw FileError(path, "a newer Bonetrack wrote it; upgrade to open it");
}

}  // namespace

void WriteCorrections(const std::filesystem::path& path, const Trial& trial, const Corrections& corrections) {
  RequireCorrectionsFileOrNone(path);
  const nlohmann::json json = {
      {"format", kCorrectionsFormat},
      {"format_version", kCorrectionsVersion},
      {"trial", trial.name},
      {"cameras", StoredCorrectionsJson(StoreCorrections(trial, OfTheRig(InEffect(trial, corrections))))}};
  WriteAtomically(path, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

void RequireCorrectionsFileOrNone(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path) ||
      (std::filesystem::is_regular_file(path) && std::filesystem::is_empty(path)))
    return;
  try {
    ParseStoredCorrections(ReadTextFile(path), path);
  } catch (const FileError&) {
    throw FileError(path,
                    "is not a corrections file of this version, so it is not replaced; choose another name");
  }
}

Corrections ParseCorrections(std::string_view text, const std::filesystem::path& path, const Trial& trial) {
  const std::vector<StoredCorrection> stored = ParseStoredCorrections(text, path);
  if (stored.size() != trial.cameras.size()) {
    throw FileError(path,
                    fmt::format("is for {} cameras, but the trial has {}; use a file made with the same rig",
                                stored.size(), trial.cameras.size()));
  }
  const std::optional<Corrections> corrections = RestoreCorrections(trial, stored);
  if (!corrections) {
    throw FileError(path,
                    "corrects other calibrations than this trial's; check the cameras' order, or leave it "
                    "out after calibrating again");
  }
  return OfTheRig(*corrections);
}

Corrections ReadCorrections(const std::filesystem::path& path, const Trial& trial) {
  return ParseCorrections(ReadTextFile(path), path, trial);
}

}  // namespace bonetrack
