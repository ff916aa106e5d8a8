#include "io/results/run_record_file.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "io/disk/files.h"

namespace bonetrack {
namespace {

constexpr int kRunRecordVersion = 1;

}  // namespace

std::filesystem::path RunRecordPath(const std::filesystem::path& folder, const std::string& trial_name) {
  return folder / (trial_name + "_run.json");
}

RunRecord ReadRunRecord(const std::filesystem::path& path) {
  try {
    const nlohmann::json json = nlohmann::json::parse(ReadTextFile(path));
    if (json.at("format_version") != kRunRecordVersion) {
      throw FileError(path,
                      "another version of Bonetrack wrote this run record; use that version or a newer one");
    }
    return {.program_version = json.at("program_version"),
            .device = json.at("device"),
            .settings = json.at("settings"),
            .tracking_seconds = json.at("tracking_seconds"),
            .finished = json.at("finished"),
            .trial = json.value("trial", "")};
  } catch (const nlohmann::json::exception& error) {
    throw FileError(path, fmt::format("not a run record; track again to replace it ({})", error.what()));
  }
}

void WriteRunRecord(const std::filesystem::path& path, const RunRecord& record) {
  const nlohmann::json json = {{"format_version", kRunRecordVersion},
                               {"program_version", record.program_version},
                               {"device", record.device},
                               {"settings", record.settings},
                               {"tracking_seconds", record.tracking_seconds},
                               {"finished", record.finished},
                               {"trial", record.trial}};
  WriteAtomically(path, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

}  // namespace bonetrack
