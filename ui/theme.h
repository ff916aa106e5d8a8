#pragma once

#include <QColor>

#include "core/palette.h"

class QApplication;

namespace bonetrack::theme {

constexpr QRgb kCanvas = 0xff101216;  // behind pictures and plots
constexpr QRgb kWindow = 0xff1e2128;
constexpr QRgb kField = 0xff15171c;
constexpr QRgb kLine = 0xff343945;
constexpr QRgb kText = 0xffe2e5ea;
constexpr QRgb kMuted = 0xff98a0ae;
constexpr QRgb kAccent = 0xff4c9dff;
constexpr QRgb kGrabbed = 0xffffe14d;
constexpr QRgb kMasked = 0xffe0364b;

// A dark theme, since radiographs are read best against one.
void Apply(QApplication& application);

QColor Colour(const Rgb& rgb);
QColor Faded(QColor colour, int alpha);

}  // namespace bonetrack::theme
