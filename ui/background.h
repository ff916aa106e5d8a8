#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <stop_token>
#include <string>

namespace bonetrack {

// A thread for slow work, which hands its results back to the thread that made it. Destroying it stops the
// job, waits for it, and drops what it has posted.
class Background {
 public:
  using Step = std::function<void()>;
  // Runs on the worker's thread, and returns what is then to be done on the owner's.
  using Job = std::function<Step(const std::stop_token&)>;

  // `on_error` gets the message of an exception from a job or a step.
  explicit Background(std::function<void(const std::string&)> on_error);
  ~Background();
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  // Takes the place of a job that is still waiting for its turn.
  void Submit(Job job);
  // For a job to report progress.
  void Post(Step step);
  void Cancel();
  // Returns when no job is left, with all their steps done.
  void Finish();
  bool busy() const { return running_; }

 private:
  void StartNext();
  void Run(const Step& step);

  std::function<void(const std::string&)> on_error_;
  QObject inbox_;
  Job waiting_;
  bool running_ = false;
  std::stop_source stop_;
  QThreadPool thread_;
};

}  // namespace bonetrack
