#pragma once

#include <functional>
#include <stop_token>

#include "socket_server/requests.h"
#include "socket_server/server.h"

namespace bonetrack::rpc {

struct Service {
  Workspace& workspace;
  Worker& worker;
  ServerOptions options;
};

// Carries out a request, and calls `reply` once: at once, or later on the workspace's thread. The result
// stops long work.
std::stop_source Handle(const std::shared_ptr<Service>& service, const Request& request,
                        const std::function<void(const Reply&)>& reply, const FitListener& on_fit);

}  // namespace bonetrack::rpc
