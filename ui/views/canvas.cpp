#include "ui/views/canvas.h"

#include <QOpenGLFunctions>
#include <QOpenGLTexture>
#include <QOpenGLTextureBlitter>
#include <QOpenGLWidget>
#include <cstring>

#include "ui/theme.h"

namespace bonetrack {
namespace {

class PlainCanvas : public QWidget {
 public:
  PlainCanvas(QWidget* parent, PaintFunction paint) : QWidget(parent), paint_(std::move(paint)) {}

 private:
  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    painter.fillRect(rect(), theme::kCanvas);
    paint_(painter);
  }

  PaintFunction paint_;
};

// What is painted becomes a second texture. In Qt 6.4, QPainter's own OpenGL shows nothing after a blit, and
// a widget laid on top takes a third of the redraw rate.
class GlCanvas : public QOpenGLWidget {
 public:
  GlCanvas(QWidget* parent, std::function<unsigned()> picture, PaintFunction paint)
      : QOpenGLWidget(parent), picture_(std::move(picture)), paint_(std::move(paint)) {
    setUpdateBehavior(PartialUpdate);  // or Qt would clear it before OpenCL's turn
  }
  ~GlCanvas() override { makeCurrent(); }  // for the members

 private:
  void PaintOverlay() {
    const QSize pixels = size() * devicePixelRatioF();
    if (image_.size() != pixels) {
      image_ = QImage(pixels, QImage::Format_ARGB32_Premultiplied);  // the fastest to paint on
      inked_.assign(pixels.height(), 1);
      overlay_.destroy();
      overlay_.setFormat(QOpenGLTexture::RGBA8_UNorm);
      overlay_.setSize(pixels.width(), pixels.height());
      overlay_.setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
      overlay_.allocateStorage();
      image_.fill(0);
    }
    image_.setDevicePixelRatio(devicePixelRatioF());

    {
      QPainter painter(&image_);
      painter.setFont(font());
      paint_(painter);
    }
    UploadAndClear();
  }

  // Most rows are empty, and were so before.
  void UploadAndClear() {
    const std::vector<uchar> empty(image_.bytesPerLine());
    overlay_.bind();
    for (int y = 0, first = 0; y <= image_.height(); ++y) {
      const bool inked =
          y < image_.height() && std::memcmp(image_.constScanLine(y), empty.data(), empty.size()) != 0;
      if (y < image_.height() && (std::exchange(inked_[y], inked) != 0 || inked)) continue;
      if (y > first) {
        context()->functions()->glTexSubImage2D(GL_TEXTURE_2D, 0, 0, first, image_.width(), y - first,
                                                GL_RGBA, GL_UNSIGNED_BYTE, image_.constScanLine(first));
        std::memset(image_.scanLine(first), 0, (y - first) * empty.size());
      }
      first = y + 1;
    }
    overlay_.release();
  }

  void paintGL() override {
    PaintOverlay();
    const unsigned picture = picture_();
    QOpenGLFunctions& gl = *context()->functions();
    const QColor canvas(theme::kCanvas);
    gl.glClearColor(canvas.redF(), canvas.greenF(), canvas.blueF(), 1);
    gl.glClear(GL_COLOR_BUFFER_BIT);
    gl.glEnable(GL_BLEND);
    gl.glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (!blitter_.isCreated()) blitter_.create();
    blitter_.bind();
    for (const unsigned texture : {picture, overlay_.textureId()}) {
      blitter_.setRedBlueSwizzle(texture != picture);
      if (texture != 0) blitter_.blit(texture, QMatrix4x4(), QOpenGLTextureBlitter::OriginTopLeft);
    }
    blitter_.release();
  }

  std::function<unsigned()> picture_;
  PaintFunction paint_;
  QImage image_;
  std::vector<uint8_t> inked_;  // per row of the texture
  QOpenGLTexture overlay_{QOpenGLTexture::Target2D};
  QOpenGLTextureBlitter blitter_;
};

}  // namespace

QWidget* MakePlainCanvas(QWidget* parent, PaintFunction paint) {
  return new PlainCanvas(parent, std::move(paint));
}

QWidget* MakeGlCanvas(QWidget* parent, std::function<unsigned()> picture, PaintFunction paint) {
  return new GlCanvas(parent, std::move(picture), std::move(paint));
}

}  // namespace bonetrack
