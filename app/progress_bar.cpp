#include "app/progress_bar.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace bonetrack {

ProgressBar::ProgressBar(std::string label, bool quiet)
    : label_(std::move(label)), quiet_(quiet), terminal_(isatty(2) != 0) {}

ProgressBar::~ProgressBar() {
  if (drawn_ && terminal_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::Update(int done, int total) {
  using namespace std::chrono_literals;
  const Clock::time_point now = Clock::now();
  if (quiet_ || done <= 0 || total < done || now - shown_ < (terminal_ ? 100ms : 5000ms)) return;
  shown_ = now;
  drawn_ = true;
  constexpr int kWidth = 30;
  const double share = static_cast<double>(done) / total;
  const auto left =
      static_cast<int>(std::chrono::duration<double>(now - started_).count() * (1 - share) / share);
  fmt::print(stderr, "{}{} [{:<{}}] {}/{}, {}:{:02} left{}", terminal_ ? "\r" : "", label_,
             std::string(static_cast<size_t>(share * kWidth), '#'), kWidth, done, total, left / 60, left % 60,
             terminal_ ? "\033[K" : "\n");
}

}  // namespace bonetrack
