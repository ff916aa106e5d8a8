#pragma once

#include <QPainter>
#include <QWidget>
#include <functional>

namespace bonetrack {

using PaintFunction = std::function<void(QPainter&)>;

// Shows what `paint` draws.
QWidget* MakePlainCanvas(QWidget* parent, PaintFunction paint);

// The same through OpenGL, over the texture that `picture` gives, if that is not 0.
QWidget* MakeGlCanvas(QWidget* parent, std::function<unsigned()> picture, PaintFunction paint);

}  // namespace bonetrack
