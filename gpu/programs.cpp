#include "gpu/programs.h"

#include <fmt/core.h>
#include <glib.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <random>

#include "core/error.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;
using Binary = std::vector<unsigned char>;

std::string KernelSource(const std::string& file) {
  const std::map<std::string, const char*> sources = {
#include "kernel_table.inc"
  };
  return std::string(sources.at("common")) + sources.at(file);
}

size_t Checksum(const Binary& binary) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(binary.data()), binary.size()});
}

// A cache file is a checksum and then the binary: some drivers crash on a damaged one.
std::optional<cl::Program> LoadCached(const cl::Context& context, const cl::Device& device,
                                      const fs::path& path, const std::string& flags) {
  std::ifstream file(path, std::ios::binary);
  size_t checksum = 0;
  file.read(reinterpret_cast<char*>(&checksum), sizeof(checksum));
  const Binary binary(std::istreambuf_iterator<char>(file), {});
  if (binary.empty() || checksum != Checksum(binary)) return std::nullopt;
  try {
    cl::Program program(context, {device}, cl::Program::Binaries{binary});
    program.build(flags.c_str());
    return program;
  } catch (const cl::Error&) {
    return std::nullopt;
  }
}

void StoreCached(const cl::Program& program, const fs::path& path) {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const Binary binary = program.getInfo<CL_PROGRAM_BINARIES>().front();
  const size_t checksum = Checksum(binary);
  const fs::path partial = fs::path(path).concat(fmt::format(".{}", std::random_device()()));
  std::ofstream(partial, std::ios::binary)
      .write(reinterpret_cast<const char*>(&checksum), sizeof(checksum))
      .write(reinterpret_cast<const char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
  fs::rename(partial, path, ignored);
}

}  // namespace

cl::Program BuildProgram(const cl::Context& context, const cl::Device& device, const std::string& file,
                         const std::string& flags) {
  const std::string source = KernelSource(file);
  const std::string all_flags = "-cl-std=CL1.2 -cl-mad-enable -w " + flags;
  const std::string name = device.getInfo<CL_DEVICE_NAME>();
  const std::string identity = name + device.getInfo<CL_DRIVER_VERSION>() + all_flags + source;
  const fs::path cached = fs::path(g_get_user_cache_dir()) / "bonetrack" /
                          fmt::format("{}-{:016x}.v1", file, std::hash<std::string>()(identity));
  if (auto program = LoadCached(context, device, cached, all_flags)) return *program;
  cl::Program program(context, source);
  try {
    program.build(all_flags.c_str());
  } catch (const cl::Error& error) {
    throw DeviceError(fmt::format(
        "{}: compiling {}.cl failed with {}. Update the driver, or choose another device.\n{}", name, file,
        OpenClErrorName(error.err()), program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
  }
  StoreCached(program, cached);
  return program;
}

}  // namespace bonetrack
