#include "ui/background.h"

#include <QCoreApplication>
#include <utility>

namespace bonetrack {

Background::Background(std::function<void(const std::string&)> on_error) : on_error_(std::move(on_error)) {
  thread_.setMaxThreadCount(1);
}

Background::~Background() {
  stop_.request_stop();
  thread_.waitForDone();
}

void Background::Submit(Job job) {
  waiting_ = std::move(job);
  StartNext();
}

void Background::Post(Step step) {
  QMetaObject::invokeMethod(&inbox_, [this, step = std::move(step)] { Run(step); }, Qt::QueuedConnection);
}

void Background::Cancel() {
  waiting_ = {};
  stop_.request_stop();
}

void Background::Finish() {
  while (running_) {
    thread_.waitForDone();
    QCoreApplication::sendPostedEvents(&inbox_);
  }
}

void Background::StartNext() {
  if (running_ || !waiting_) return;
  running_ = true;
  stop_ = {};
  thread_.start([this, job = std::exchange(waiting_, {}), stop = stop_.get_token()] {
    Step last;
    try {
      last = job(stop);
    } catch (const std::exception& error) {
      last = [this, message = std::string(error.what())] { on_error_(message); };
    }
    Post([this, last] {
      running_ = false;
      Run(last);
      StartNext();
    });
  });
}

void Background::Run(const Step& step) {
  try {
    if (step) step();
  } catch (const std::exception& error) {
    on_error_(error.what());
  }
}

}  // namespace bonetrack
