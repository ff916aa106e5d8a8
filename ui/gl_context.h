#pragma once

#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace bonetrack {

// An OpenGL context without a window, which shares its textures with all the windows'.
class GlContext {
 public:
  explicit GlContext(const QSurfaceFormat& format = QSurfaceFormat::defaultFormat());

  // Makes the context current, and puts back the one that was.
  class Current {
   public:
    explicit Current(GlContext& gl);
    ~Current();
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;

   private:
    QOpenGLContext* own_;
    QOpenGLContext* before_ = QOpenGLContext::currentContext();
    QSurface* surface_ = before_ != nullptr ? before_->surface() : nullptr;
  };

  bool works() const { return !renderer_.isEmpty(); }
  const QString& renderer() const { return renderer_; }
  QOpenGLContext& context() { return context_; }

  // For OpenCL. Empty on a window system that cannot share.
  std::vector<intptr_t> SharingProperties();

 private:
  QOffscreenSurface surface_;
  QOpenGLContext context_;
  QString renderer_;
};

}  // namespace bonetrack
