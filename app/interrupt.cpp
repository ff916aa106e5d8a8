#include "app/interrupt.h"

#include <atomic>
#include <chrono>
#include <csignal>

namespace bonetrack {
namespace {

// A signal handler can reach nothing but a static flag.
std::atomic<bool> signalled = false;

void OnSignal(int number) {
  signalled = true;
  std::signal(number, SIG_DFL);
}

}  // namespace

Interrupt::Interrupt() {
  signalled = false;
  std::signal(SIGINT, OnSignal);
  std::signal(SIGTERM, OnSignal);
  watcher_ = std::jthread([this](const std::stop_token& finished) {
    while (!finished.stop_requested() && !signalled)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (signalled) source_.request_stop();
  });
}

Interrupt::~Interrupt() {
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
}

}  // namespace bonetrack
