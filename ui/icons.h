#pragma once

#include <QColor>
#include <QIcon>

namespace bonetrack {

enum class Glyph {
  kOpen,
  kFile,
  kSave,
  kUndo,
  kRedo,
  kTranslate,
  kRotate,
  kPivot,
  kLink,
  kSnap,
  kFind,
  kTrack,
  kOptions,
  kWorld,
  kPlay,
  kPause,
  kPrevious,
  kNext,
  kSkip,
  kFlag,
  kKey,
  kAdd,
  kRemove,
  kClose,
};

// Drawn as strokes, so sharp at any screen scale.
QIcon MakeIcon(Glyph glyph);
QIcon SwatchIcon(const QColor& colour);

}  // namespace bonetrack
