#include "app/context.h"

#include <fmt/core.h>

#include <cstdlib>

namespace bonetrack {

uint64_t Context::Seed() const {
  if (seed_option) return *seed_option;
  const char* text = std::getenv("Autoscoper_RANDOM_SEED");
  return text != nullptr ? std::strtoull(text, nullptr, 10) : 0;
}

void Context::Note(const std::string& message) const {
  if (!quiet) fmt::print(stderr, "{}\n", message);
}

void Context::Warn(const std::string& message) const { fmt::print(stderr, "warning: {}\n", message); }

}  // namespace bonetrack
