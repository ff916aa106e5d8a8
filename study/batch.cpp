#include "study/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/stopwatch.h"
#include "io/disk/files.h"
#include "study/xml_job.h"
#include "workspace/advice.h"

namespace bonetrack {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BatchOutcome, file, state, ok, flagged, seconds, device, message)

namespace {

constexpr int kOutcomesVersion = 1;

std::filesystem::path OutcomePath(const BatchRequest& request, int index) {
  return request.outcomes / fmt::format("task{}.json", index);
}

std::vector<std::string> DevicesToUse(const BatchRequest& request) {
  const char* variable = std::getenv("BONETRACK_DEVICE");
  if (!request.device.choice.empty() || (variable != nullptr && *variable != 0) || request.only)
    return {request.device.choice};
  const std::vector<DeviceInfo> devices = ListDevices();
  const bool gpus = std::ranges::any_of(devices, &DeviceInfo::gpu);
  std::vector<std::string> choices;
  for (const DeviceInfo& device : devices) {
    if (device.gpu == gpus) choices.push_back(std::to_string(device.index));
  }
  return choices.size() > 1 ? choices : std::vector<std::string>(1);
}

// Trials of one name must not share their results, whichever others are in the batch.
std::filesystem::path OutFolderOf(const BatchRequest& request, int index) {
  if (request.out_folder.empty()) return request.files[index].parent_path() / "Results";
  const std::filesystem::path file = ResolvedPath(request.files[index]);
  return request.out_folder / fmt::format("{}-{}-{}", file.parent_path().filename().string(),
                                          file.stem().string(), PathDigest(file).substr(0, 6));
}

// `device` is opened when first needed, and dropped if it fails.
BatchOutcome RunOne(const BatchRequest& request, int index, const DeviceOptions& options,
                    std::shared_ptr<Device>& device, const std::function<void(const std::string&)>& warn,
                    const std::stop_token& stop) {
  const std::filesystem::path& file = request.files[index];
  BatchOutcome outcome = {file.string(), "failed"};
  const TrackJobHooks hooks = {.open_device = [&] { return device ? device : device = OpenDevice(options); },
                               .on_warning = warn};
  const Stopwatch clock;
  try {
    const bool xml = LowerCaseExtension(file) == ".xml";
    const TrackJob job = {.trial = file,
                          .corrections = request.corrections,
                          .settings = {.contact = request.contact,
                                       .seed = request.seed,
                                       .as_calibrated = request.as_calibrated},
                          .out_folder = OutFolderOf(request, index),
                          .resume = request.resume};
    const TrackJobResult result = xml ? RunXmlJob({file, request.auto_method, request.resume, request.seed,
                                                   request.as_calibrated, request.corrections},
                                                  hooks, stop)
                                      : RunTrackJob(job, hooks, stop);
    if (result.corrections.FoundAny())
      warn(fmt::format("{}: {}", file.string(), fmt::join(result.corrections.Sentences(), " ")));
    if (const std::string advice = AdviceOnLosingAll(result.summary.fits); !advice.empty())
      warn(fmt::format("{}: {}", file.string(), advice));
    const std::vector<std::string> problems = ProblemsOf(result.summary);
    outcome.ok = static_cast<int>(std::ranges::count(result.summary.fits, FitStatus::kOk, &Fit::status));
    outcome.flagged = static_cast<int>(result.summary.fits.size()) - outcome.ok;
    if (!result.skipped) outcome.device = fmt::format("{}: {}", Describe(*device).index, result.device);
    outcome.message =
        !problems.empty() ? problems.front() : (xml ? result.files.front() : job.out_folder).string();
    if (problems.empty()) outcome.state = result.skipped ? "skipped" : "done";
    if (result.summary.failure) device.reset();
  } catch (const std::exception& error) {
    outcome.message = error.what();
  }
  outcome.seconds = clock.Seconds();
  return outcome;
}

}  // namespace

std::vector<BatchOutcome> RunBatch(const BatchRequest& request,
                                   const std::function<void(const std::string&, bool)>& log,
                                   const std::stop_token& stop) {
  const int first = request.only.value_or(0);
  const int end = request.only ? first + 1 : static_cast<int>(request.files.size());
  if (first < 0 || end > std::ssize(request.files))
    throw Error(
        fmt::format("There is no task {}; they are numbered 0 to {}.", first, request.files.size() - 1));
  if (!request.outcomes.empty()) RequireWritableFolder(request.outcomes);
  std::vector<BatchOutcome> outcomes;
  for (int index = first; index < end; ++index) {
    outcomes.push_back({request.files[index].string()});
    if (!request.outcomes.empty()) std::filesystem::remove(OutcomePath(request, index));
  }
  std::mutex mutex;
  const auto say = [&](const std::string& message, bool warning) {
    const std::lock_guard lock(mutex);
    log(message, warning);
  };
  std::atomic<int> next = first;
  {
    std::vector<std::jthread> threads;
    for (const std::string& choice : DevicesToUse(request)) {
      threads.emplace_back([&, choice] {
        DeviceOptions options = request.device;
        options.choice = choice;
        std::shared_ptr<Device> device;
        for (int index = next++; index < end && !stop.stop_requested(); index = next++) {
          say(fmt::format("[{}/{}] {}", index + 1, request.files.size(), request.files[index].string()),
              false);
          outcomes[index - first] = RunOne(
              request, index, options, device, [&](const std::string& warning) { say(warning, true); }, stop);
        }
      });
    }
  }
  for (int index = first; index < end && !request.outcomes.empty(); ++index)
    WriteAtomically(OutcomePath(request, index), OutcomesJson({&outcomes[index - first], 1}));
  return outcomes;
}

std::vector<BatchOutcome> CollectOutcomes(const BatchRequest& request) {
  std::vector<BatchOutcome> outcomes;
  for (int index = 0; index < std::ssize(request.files); ++index) {
    try {
      outcomes.push_back(nlohmann::json::parse(ReadTextFile(OutcomePath(request, index))).at("files").at(0));
    } catch (const std::exception&) {
      outcomes.push_back(
          {.file = request.files[index].string(),
           .state = "failed",
           .message = fmt::format("task {} left no outcome: it was killed, or never ran", index)});
    }
  }
  return outcomes;
}

std::string OutcomesTable(std::span<const BatchOutcome> outcomes) {
  size_t width = 4;
  for (const BatchOutcome& outcome : outcomes) width = std::max(width, outcome.file.size());
  std::string table = fmt::format("{:<{}}  {:<7}  {:>7}  {:>7}  {:>7}  {}\n", "file", width, "state", "ok",
                                  "flagged", "seconds", "results or cause");
  for (const BatchOutcome& row : outcomes) {
    table += fmt::format("{:<{}}  {:<7}  {:>7}  {:>7}  {:>7.1f}  {}\n", row.file, width, row.state, row.ok,
                         row.flagged, row.seconds, row.message);
  }
  return table + fmt::format("{} of {} succeeded.\n",
                             std::ranges::count_if(outcomes, &BatchOutcome::succeeded), outcomes.size());
}

std::string OutcomesJson(std::span<const BatchOutcome> outcomes) {
  const nlohmann::json json = {{"format_version", kOutcomesVersion},
                               {"files", std::vector(outcomes.begin(), outcomes.end())}};
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace bonetrack
