#pragma once

#include <map>
#include <optional>

#include "core/pose.h"

namespace bonetrack {

// The slopes of x, y and z on either side of a key, in lab units per frame.
struct Tangents {
  Vec3 in = Vec3::Zero();
  Vec3 out = Vec3::Zero();
  bool broken = false;  // in and out are set separately
};

struct Key {
  Pose lab_from_bone = Pose::Identity();
  bool locked = false;
  std::optional<Tangents> tangents;  // empty: they follow the neighbouring keys
};

bool operator==(const Key& a, const Key& b);

// One bone's poses at some frames, and the curve through them: a cubic spline for the translation, and
// the shortest steady turn from key to key for the rotation. It is exact at keys and holds its first and
// last key beyond its ends. No edit but SetLocked and Put changes a locked key.
class KeyedTrack {
 public:
  KeyedTrack() = default;
  // A key for each frame that has a pose.
  explicit KeyedTrack(const PoseSeries& poses);

  const std::map<int, Key>& keys() const { return keys_; }
  bool empty() const { return keys_.empty(); }
  const Key* Find(int frame) const;  // null without a key there
  bool IsLocked(int frame) const;

  // The identity when there is no key at all.
  Pose At(double frame) const;
  // Those in use at a key. Automatic ones never carry the curve past the neighbouring keys.
  Tangents TangentsAt(int frame) const;
  // Frames without a key are empty, unless `interpolate` is set and the track has a key.
  PoseSeries Series(int frame_count, bool interpolate = false) const;

  // These return false, and do nothing, where the key is locked or (but for Set) missing.
  bool Set(int frame, const Pose& lab_from_bone);
  bool Remove(int frame);
  bool SetTangents(int frame, const std::optional<Tangents>& tangents);
  // Refuses to land on a locked key, and replaces any other.
  bool Move(int from_frame, int to_frame);

  // Locking a frame without a key first keys the curve there.
  void SetLocked(int frame, bool locked);
  // Stores the key as it is, whatever was there.
  void Put(int frame, const Key& key) { keys_[frame] = key; }
  // Makes these the keys. One whose pose stays, to the precision of a file, keeps its tangents.
  void Assign(const PoseSeries& poses);
  // Keys every frame from `first` to `last` with a moving average of the curve over `window` frames (odd),
  // whose two outer frames count half. The window shrinks near the first and last key, so steady motion is
  // unchanged. `pivot`, in the bone frame, is the point whose path is averaged.
  void Smooth(int first, int last, int window, const Vec3& pivot);

  bool operator==(const KeyedTrack&) const = default;

 private:
  std::map<int, Key> keys_;
};

}  // namespace bonetrack
