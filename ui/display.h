#pragma once

#include <QImage>
#include <QOpenGLTexture>
#include <functional>
#include <memory>

#include "gpu/shared_texture.h"
#include "ui/background.h"
#include "ui/gl_context.h"
#include "workspace/viewer.h"

namespace bonetrack {

// The device that draws the panes, and the way from it to the screen. Tracking has a context of its own, and
// does not depend on any of this.
class Display {
 public:
  // A pane's picture: a texture, or an image where there is no OpenGL.
  struct Shown {
    unsigned texture = 0;
    QImage image;
  };

  explicit Display(std::function<void()> on_change);
  ~Display();

  // Both work in the background.
  void OpenDevice(const std::string& choice, bool try_sharing);
  void SetTrial(std::shared_ptr<const Trial> trial);

  Viewer* viewer() { return viewer_.get(); }  // null until it is ready
  // Takes RGBA pixels that the viewer drew. If sharing fails, it copies from then on.
  Shown Show(int pane, const Memory& pixels, int width, int height);
  // After a DeviceError from the viewer.
  void Fail(const std::string& message);

  bool has_gl() const { return gl_.works(); }
  bool shared() const { return shared_; }
  const QString& gl_renderer() const { return gl_.renderer(); }
  const std::optional<DeviceInfo>& device_info() const { return info_; }
  const std::string& problem() const { return problem_; }  // why there is no device
  const std::string& why_copying() const { return why_copying_; }

 private:
  struct Target {
    std::unique_ptr<QOpenGLTexture> texture;
    std::unique_ptr<SharedTexture> shared;
  };

  void TrySharing();
  Target MakeTarget(Device* sharer, int width, int height);
  Target& TargetOf(int pane, int width, int height);
  void DropTargets();
  void MakeViewer();

  std::function<void()> on_change_;
  GlContext gl_;
  std::shared_ptr<Device> device_;
  std::optional<DeviceInfo> info_;
  std::shared_ptr<const Trial> trial_;
  std::shared_ptr<Viewer> viewer_;
  std::map<int, Target> targets_;
  bool opening_ = false;
  bool shared_ = false;
  std::string problem_;
  std::string why_copying_;
  Background background_;
};

}  // namespace bonetrack
