#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "socket_server/requests.h"

namespace bonetrack::rpc {

constexpr std::chrono::milliseconds kPathPause(50);     // ends a path
constexpr std::chrono::milliseconds kShortPause(2000);  // ends a request that is too short
constexpr size_t kMaxPathBytes = 4096;

struct BinaryMessage {
  size_t length = 0;                        // 0 while more is awaited
  std::chrono::milliseconds patience = {};  // then: after how long a silence to ask again
  std::variant<Request, Failure> content;
  bool fatal = false;  // what follows cannot be framed
};

// The request at the start of `bytes`, which is not empty, given how long the sender has been silent.
BinaryMessage DecodeBinary(std::string_view bytes, std::chrono::milliseconds silence);

std::string EncodeBinary(char opcode, const Reply& reply);

}  // namespace bonetrack::rpc
