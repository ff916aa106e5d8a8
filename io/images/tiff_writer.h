#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

namespace bonetrack {

// Grey pages, one after another in `samples`: unsigned with 8 or 16 bits, or floats with 32.
void WriteTiffPages(const std::filesystem::path& path, int width, int height, int bits,
                    std::span<const std::byte> samples);

}  // namespace bonetrack
