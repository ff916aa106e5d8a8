#pragma once

#include <chrono>
#include <string>

namespace bonetrack {

// Progress and time left on standard error: a bar on a terminal, and a line now and then in a log.
class ProgressBar {
 public:
  ProgressBar(std::string label, bool quiet);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void Update(int done, int total);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool quiet_;
  bool terminal_;
  bool drawn_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point shown_ = started_;
};

}  // namespace bonetrack
