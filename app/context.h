#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace bonetrack {

// What every command is given: the common options, and a place for the exit status.
struct Context {
  std::string device;
  std::optional<uint64_t> seed_option;
  bool json = false;
  bool quiet = false;
  int exit_status = 0;

  // From --seed, else Autoscoper_RANDOM_SEED, else 0.
  uint64_t Seed() const;
  // A line on standard error, unless --quiet.
  void Note(const std::string& message) const;
  // A line on standard error, always.
  void Warn(const std::string& message) const;
};

}  // namespace bonetrack
