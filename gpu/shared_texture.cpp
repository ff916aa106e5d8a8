#include "gpu/shared_texture.h"

#include "core/error.h"
#include "gpu/opencl.h"

namespace bonetrack {
namespace {

constexpr cl_GLenum kTexture2d = 0x0DE1;

DeviceError SharingError(const cl::Error& error) {
  return DeviceError{std::string(error.what()) + " failed with " + OpenClErrorName(error.err())};
}

}  // namespace

std::vector<intptr_t> SharingProperties(GlSystem system, void* context, void* display) {
  const intptr_t key = system == GlSystem::kGlx   ? CL_GLX_DISPLAY_KHR
                       : system == GlSystem::kEgl ? CL_EGL_DISPLAY_KHR
                                                  : CL_WGL_HDC_KHR;
  return {CL_GL_CONTEXT_KHR, reinterpret_cast<intptr_t>(context), key, reinterpret_cast<intptr_t>(display)};
}

SharedTexture::SharedTexture(Device& device, unsigned texture, int width, int height)
    : device_(device), width_(width), height_(height) {
  try {
    image_ = device.Adopt(cl::ImageGL(device.context(), CL_MEM_WRITE_ONLY, kTexture2d, 0, texture),
                          4 * width_ * height_);
  } catch (const cl::Error& error) {
    throw SharingError(error);
  }
}

void SharedTexture::Fill(const Memory& pixels) const {
  try {
    const std::vector<cl::Memory> objects = {*image_.handle};
    const cl::CommandQueue& queue = device_.queue();
    queue.enqueueAcquireGLObjects(&objects);
    const cl::ImageGL image(image_.handle->get(), true);
    queue.enqueueCopyBufferToImage(cl::Buffer(pixels.handle->get(), true), image, 0, {0, 0, 0},
                                   {width_, height_, 1});
    queue.enqueueReleaseGLObjects(&objects);
    queue.finish();
  } catch (const cl::Error& error) {
    throw SharingError(error);
  }
}

}  // namespace bonetrack
