#include "gpu/devices.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <tuple>

#include "core/error.h"
#include "gpu/device.h"
#include "gpu/opencl.h"
#include "gpu/self_test.h"

namespace bonetrack {
namespace {

// A card with memory of its own beats an integrated one, whatever their counts of compute units.
auto Speed(const cl::Device& device) {
  return std::tuple(
      (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
      device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == 0,
      device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() * device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>());
}

std::string LowerCase(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

bool IsChosen(const DeviceInfo& info, const std::string& choice) {
  if (choice.empty()) return info.is_default;
  if (choice.size() <= 2 && choice.find_first_not_of("0123456789") == std::string::npos) {
    return info.index == std::stoi(choice);
  }
  return LowerCase(info.name + " " + info.platform).find(LowerCase(choice)) != std::string::npos;
}

}  // namespace

std::vector<std::pair<DeviceInfo, cl::Device>> FindDevices() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    return {};
  }
  std::vector<std::pair<DeviceInfo, cl::Device>> found;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    try {
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    } catch (const cl::Error&) {
      continue;  // a driver without its hardware must not hide the others
    }
    for (const cl::Device& device : devices) {
      found.emplace_back(
          DeviceInfo{.index = static_cast<int>(found.size()),
                     .name = device.getInfo<CL_DEVICE_NAME>(),
                     .platform = platform.getInfo<CL_PLATFORM_NAME>(),
                     .driver = device.getInfo<CL_DRIVER_VERSION>(),
                     .gpu = std::get<0>(Speed(device)),
                     .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
                     .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()},
          device);
    }
  }
  if (!found.empty()) {
    std::ranges::max_element(found, {}, [](const auto& entry) {
      return Speed(entry.second);
    })->first.is_default = true;
  }
  return found;
}

std::vector<DeviceInfo> ListDevices() {
  std::vector<DeviceInfo> list;
  for (const auto& [info, device] : FindDevices()) list.push_back(info);
  return list;
}

std::string_view NoDeviceAdvice() {
  return "no OpenCL device was found. Install your graphics card's OpenCL driver (on Debian: "
         "nvidia-opencl-icd, "
         "mesa-opencl-icd or intel-opencl-icd), or pocl-opencl-icd to run on the processor";
}

std::shared_ptr<Device> OpenDevice(const DeviceOptions& options) {
  const auto found = FindDevices();
  if (found.empty()) throw DeviceError(std::string(NoDeviceAdvice()));
  const char* preset = std::getenv("BONETRACK_DEVICE");
  const std::string choice = options.choice.empty() && preset != nullptr ? preset : options.choice;
  std::string names;
  for (const auto& [info, handle] : found) {
    if (IsChosen(info, choice)) {
      auto device = std::make_shared<Device>(info, handle, options);
      SelfTest(device);
      return device;
    }
    names += fmt::format("\n  {}: {}", info.index, info.name);
  }
  throw DeviceError(fmt::format("no OpenCL device matches \"{}\". Choose one of:{}", choice, names));
}

const DeviceInfo& Describe(const Device& device) { return device.info(); }

int LiveHandles(const Device& device) { return device.LiveHandles(); }

}  // namespace bonetrack
