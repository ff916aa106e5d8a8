#include <fmt/core.h>

#include "app/commands.h"
#include "app/options.h"

namespace bonetrack {
namespace {

struct DevicesOptions {};

void RunDevices(const DevicesOptions&, Context& context) {
  Json list = Json::array();
  for (const DeviceInfo& device : ListDevices()) {
    list.push_back({{"index", device.index},
                    {"name", device.name},
                    {"type", device.gpu ? "gpu" : "cpu"},
                    {"platform", device.platform},
                    {"driver", device.driver},
                    {"memory_bytes", device.memory_bytes},
                    {"default", device.is_default}});
    if (context.json) continue;
    fmt::print("{} {}  {}  {}, {:.1f} GB, {} {}{}\n", device.is_default ? '*' : ' ', device.index,
               device.name, device.gpu ? "GPU" : "CPU", static_cast<double>(device.memory_bytes) / (1 << 30),
               device.platform, device.driver, device.is_default ? " (default)" : "");
  }
  if (context.json) PrintJson({{"devices", list}});
  if (list.empty()) context.Warn(std::string(NoDeviceAdvice()));
}

}  // namespace

void AddDevicesCommand(CLI::App& app, Context& context) {
  AddCommand(app, context, "devices", "List the OpenCL devices", "  bonetrack devices", RunDevices);
}

}  // namespace bonetrack
