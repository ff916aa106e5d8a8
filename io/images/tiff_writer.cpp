#include "io/images/tiff_writer.h"

#include <tiffio.h>

#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "core/error.h"
#include "io/disk/files.h"

namespace bonetrack {
namespace {

// A file in memory, so that the one on disk can be replaced in one step.
struct TiffBuffer {
  std::string bytes;
  size_t position = 0;

  static tmsize_t Read(thandle_t handle, void* data, tmsize_t size) {
    auto& self = *static_cast<TiffBuffer*>(handle);
    if (self.position > self.bytes.size()) return 0;
    const size_t count = self.bytes.copy(static_cast<char*>(data), size, self.position);
    self.position += count;
    return static_cast<tmsize_t>(count);
  }
  static tmsize_t Write(thandle_t handle, void* data, tmsize_t size) {
    auto& self = *static_cast<TiffBuffer*>(handle);
    self.bytes.resize(std::max(self.bytes.size(), self.position + size));
    std::memcpy(&self.bytes[self.position], data, size);
    self.position += size;
    return size;
  }
  static toff_t Seek(thandle_t handle, toff_t offset, int whence) {
    auto& self = *static_cast<TiffBuffer*>(handle);
    return self.position = offset + (whence == SEEK_CUR   ? self.position
                                     : whence == SEEK_END ? self.bytes.size()
                                                          : 0);
  }
  static toff_t Size(thandle_t handle) { return static_cast<TiffBuffer*>(handle)->bytes.size(); }
  static int Close(thandle_t /*handle*/) { return 0; }
};

}  // namespace

void WriteTiffPages(const std::filesystem::path& path, int width, int height, int bits,
                    std::span<const std::byte> samples) {
  TiffBuffer buffer;
  std::unique_ptr<TIFF, void (*)(TIFF*)> file(
      TIFFClientOpen("memory", "w", &buffer, TiffBuffer::Read, TiffBuffer::Write, TiffBuffer::Seek,
                     TiffBuffer::Close, TiffBuffer::Size, nullptr, nullptr),
      TIFFClose);
  std::vector<std::byte> page(static_cast<size_t>(width) * height * bits /
                              8);  // libtiff alters what it is given
  for (size_t first = 0; first < samples.size(); first += page.size()) {
    TIFF* out = file.get();
    TIFFSetField(out, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(out, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(out, TIFFTAG_ROWSPERSTRIP, height);
    TIFFSetField(out, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(out, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(out, TIFFTAG_SAMPLEFORMAT, bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(out, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(out, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(out, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    if (bits < 32) TIFFSetField(out, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    std::memcpy(page.data(), &samples[first], page.size());
    if (TIFFWriteEncodedStrip(out, 0, page.data(), std::ssize(page)) < 0 || TIFFWriteDirectory(out) == 0) {
      throw FileError(path, "cannot be encoded as a TIFF; it may be too large");
    }
  }
  file.reset();
  WriteAtomically(path, buffer.bytes);
}

}  // namespace bonetrack
