#pragma once

#include <stop_token>
#include <thread>

namespace bonetrack {

// While this lives, the first Ctrl-C or SIGTERM requests a stop instead of ending the process.
class Interrupt {
 public:
  Interrupt();
  ~Interrupt();
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::jthread watcher_;
};

}  // namespace bonetrack
