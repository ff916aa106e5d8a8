#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "workspace/workspace_worker.h"

class QObject;

namespace bonetrack {

constexpr int kDefaultPort = 30007;
constexpr int kMaxConnections = 32;

enum class LogLevel { kInfo, kWarning };

struct ServerOptions {
  int port = kDefaultPort;   // 0 for any free one
  bool auto_method = false;  // opcode 11 runs the auto tracker, whatever it asks for
  uint64_t seed = 0;
  // Connections, loads, saves, and the reason for every refusal.
  std::function<void(LogLevel, const std::string&)> log;
};

// Serves both protocols of docs/protocol.md on 127.0.0.1, in the Qt event loop of the workspace's thread.
// The workspace and the worker must outlive it.
class Server {
 public:
  // Listens at once. Throws Error, with the cure, if the port is taken.
  Server(Workspace& workspace, Worker& worker, ServerOptions options);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  int port() const;
  int connection_count() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

// For a Worker whose workspace lives in `receiver`'s thread. The receiver must outlive the worker.
Worker::Post PostTo(QObject* receiver);

}  // namespace bonetrack
