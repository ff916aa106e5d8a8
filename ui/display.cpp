#include "ui/display.h"

#include <QOpenGLFunctions>

#include "core/error.h"

namespace bonetrack {

Display::Display(std::function<void()> on_change)
    : on_change_(std::move(on_change)), background_([this](const std::string& message) { Fail(message); }) {}

Display::~Display() { DropTargets(); }

void Display::DropTargets() {
  if (targets_.empty()) return;
  const GlContext::Current current(gl_);
  targets_.clear();
}

void Display::Fail(const std::string& message) {
  DropTargets();
  viewer_.reset();
  device_.reset();
  info_.reset();
  shared_ = opening_ = false;
  problem_ = message;
  on_change_();
}

void Display::OpenDevice(const std::string& choice, bool try_sharing) {
  Fail("");
  opening_ = true;
  background_.Submit([this, choice, try_sharing](const std::stop_token&) -> Background::Step {
    return [this, try_sharing, device = bonetrack::OpenDevice({.choice = choice})] {
      DropTargets();
      viewer_.reset();
      device_ = device;
      info_ = Describe(*device);
      shared_ = opening_ = false;
      why_copying_ = "Sharing is turned off.";
      if (try_sharing) TrySharing();
      MakeViewer();
      on_change_();
    };
  });
}

// Drivers share without listing the extension, and list it without sharing, so only a test pixel decides.
void Display::TrySharing() {
  try {
    if (!has_gl()) throw Error("OpenGL is not available.");
    if (!info_->gpu) throw Error("A processor has no video memory to share.");
    const GlContext::Current current(gl_);
    const std::vector<intptr_t> properties = gl_.SharingProperties();
    if (properties.empty()) throw Error("This window system cannot share.");
    const std::shared_ptr<Device> device =
        bonetrack::OpenDevice({.choice = std::to_string(info_->index), .context_properties = properties});
    const Target target = MakeTarget(device.get(), 1, 1);
    const std::array<uint8_t, 4> sent = {17, 130, 201, 255};
    Memory pixel;
    device->Upload(pixel, sent);
    target.shared->Fill(pixel);

    QOpenGLFunctions& gl = *gl_.context().functions();
    std::array<uint8_t, 4> seen = {};
    GLuint framebuffer = 0;
    gl.glGenFramebuffers(1, &framebuffer);
    gl.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                              target.texture->textureId(), 0);
    gl.glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, seen.data());
    gl.glDeleteFramebuffers(1, &framebuffer);
    if (seen != sent) throw Error("A test pixel written by OpenCL did not reach OpenGL.");
    device_ = device;
    shared_ = true;
    why_copying_.clear();
  } catch (const DeviceError& error) {
    const std::string message = error.what();
    why_copying_ = message.substr(0, message.find(". Update")) +
                   ". This happens when OpenGL runs on another GPU or driver than OpenCL.";
  } catch (const Error& error) {
    why_copying_ = error.what();
  }
}

Display::Target Display::MakeTarget(Device* sharer, int width, int height) {
  Target target = {std::make_unique<QOpenGLTexture>(QOpenGLTexture::Target2D)};
  target.texture->setFormat(QOpenGLTexture::RGBA8_UNorm);
  target.texture->setSize(width, height);
  target.texture->setMipLevels(1);
  target.texture->setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
  target.texture->allocateStorage();
  gl_.context().functions()->glFinish();
  if (sharer != nullptr)
    target.shared = std::make_unique<SharedTexture>(*sharer, target.texture->textureId(), width, height);
  return target;
}

void Display::SetTrial(std::shared_ptr<const Trial> trial) {
  trial_ = std::move(trial);
  viewer_.reset();
  MakeViewer();
}

void Display::MakeViewer() {
  if (!device_ || !trial_ || opening_) return;
  background_.Submit([this, device = device_, trial = trial_](const std::stop_token&) -> Background::Step {
    return [this, device, trial, viewer = std::make_shared<Viewer>(device, trial)] {
      if (device == device_ && trial == trial_) viewer_ = viewer;
      on_change_();
    };
  });
}

Display::Target& Display::TargetOf(int pane, int width, int height) {
  Target& target = targets_[pane];
  if (!target.texture || target.texture->width() != width || target.texture->height() != height) {
    const GlContext::Current current(gl_);
    target.shared.reset();
    target = MakeTarget(shared_ ? device_.get() : nullptr, width, height);
  }
  return target;
}

Display::Shown Display::Show(int pane, const Memory& pixels, int width, int height) {
  if (shared_) {
    try {
      const Target& target = TargetOf(pane, width, height);
      if (QOpenGLContext* own = QOpenGLContext::currentContext()) own->functions()->glFinish();
      target.shared->Fill(pixels);
      return {target.texture->textureId()};
    } catch (const DeviceError& error) {
      shared_ = false;
      why_copying_ = std::string("Sharing stopped working: ") + error.what();
      on_change_();
    }
  }
  QImage image(width, height, QImage::Format_RGBX8888);
  device_->Read(pixels, std::as_writable_bytes(std::span(image.bits(), image.sizeInBytes())));
  if (!has_gl()) return {0, image};
  QOpenGLTexture& texture = *TargetOf(pane, width, height).texture;
  texture.setData(QOpenGLTexture::RGBA, QOpenGLTexture::UInt8, image.constBits());
  return {texture.textureId()};
}

}  // namespace bonetrack
