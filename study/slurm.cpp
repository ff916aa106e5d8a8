#include "study/slurm.h"

#include <fmt/core.h>

#include "io/disk/files.h"

namespace bonetrack {
namespace {

std::string ShellWord(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string ShellPath(const std::filesystem::path& path) {
  return ShellWord(std::filesystem::absolute(path).lexically_normal().string());
}

std::filesystem::path WriteScript(const std::filesystem::path& path, const std::string& body) {
  WriteAtomically(path, "#!/bin/sh\n" + body);
  std::filesystem::permissions(path, std::filesystem::perms::owner_exec, std::filesystem::perm_options::add);
  return path;
}

}  // namespace

std::filesystem::path WriteSlurmJob(const SlurmRequest& request) {
  const BatchRequest& batch = request.batch;
  const std::string command = fmt::format("exec {} batch --outcomes {}", ShellPath(request.program),
                                          ShellPath(request.folder / "outcomes"));
  std::string options = fmt::format(" --resume --seed {}{}{}", batch.seed, batch.auto_method ? " --auto" : "",
                                    batch.contact ? " --contact" : "");
  if (batch.as_calibrated) options += " --as-calibrated";
  if (!batch.corrections.empty()) options += " --corrections " + ShellPath(batch.corrections);
  if (!batch.out_folder.empty()) options += " --out " + ShellPath(batch.out_folder);
  if (!batch.device.choice.empty()) options += " --device " + ShellWord(batch.device.choice);
  std::string files;
  for (const std::filesystem::path& file : batch.files) files += " \\\n  " + ShellPath(file);
  std::string sbatch_options;
  std::string shared_options;  // the summary needs no GPU, but may need these to run at all
  for (const std::string& option : request.sbatch_options) {
    sbatch_options += " " + ShellWord(option);
    for (const char* name : {"--account=", "--partition=", "--qos=", "--time="}) {
      if (option.starts_with(name)) shared_options += " " + ShellWord(option);
    }
  }
  WriteScript(request.folder / "task.sh",
              fmt::format("{}{} --task \"$SLURM_ARRAY_TASK_ID\"{}\n", command, options, files));
  WriteScript(request.folder / "summary.sh", fmt::format("{} --summary{}\n", command, files));
  return WriteScript(
      request.folder / "submit.sh",
      fmt::format(
          "# Safe to run again: finished trials are skipped, and interrupted ones go on.\n"
          "set -e\ncd {}\nrm -f summary.txt outcomes/task*.json\n"
          "array=$(sbatch --parsable --job-name=bonetrack --array=0-{} --output=task%a.log{} task.sh)\n"
          "summary=$(sbatch --parsable --job-name=bonetrack-summary --dependency=\"afterany:${{array%%;*}}\" "
          "--output=summary.txt{} summary.sh)\n"
          "echo \"Submitted array $array. Job $summary will write $PWD/summary.txt\"\n",
          ShellPath(request.folder), batch.files.size() - 1, sbatch_options, shared_options));
}

}  // namespace bonetrack
