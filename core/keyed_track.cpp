#include "core/keyed_track.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/error.h"

namespace bonetrack {
namespace {

using KeyIterator = std::map<int, Key>::const_iterator;

Vec3 SlopeToNext(KeyIterator key) {
  const auto next = std::next(key);
  return (next->second.lab_from_bone.translation() - key->second.lab_from_bone.translation()) /
         (next->first - key->first);
}

// Fritsch and Butland's weighted harmonic mean, which keeps each coordinate monotonic between keys.
Vec3 AutomaticSlope(const std::map<int, Key>& keys, KeyIterator key) {
  const bool first = key == keys.begin();
  const bool last = std::next(key) == keys.end();
  if (first && last) return Vec3::Zero();
  if (first) return SlopeToNext(key);
  Vec3 before = SlopeToNext(std::prev(key));
  if (last) return before;
  const Vec3 after = SlopeToNext(key);
  const double gap_before = key->first - std::prev(key)->first;
  const double gap_after = std::next(key)->first - key->first;
  const double share = (gap_before + 2 * gap_after) / (3 * (gap_before + gap_after));
  Vec3 slope = Vec3::Zero();
  for (int axis = 0; axis < 3; ++axis) {
    if (before[axis] * after[axis] > 0) slope[axis] = 1 / (share / before[axis] + (1 - share) / after[axis]);
  }
  return slope;
}

bool SameInAFile(const Pose& a, const Pose& b) {
  constexpr double kTolerance = 1e-8;
  return (a.linear() - b.linear()).norm() < kTolerance &&
         (a.translation() - b.translation()).norm() <= kTolerance * a.translation().norm();
}

}  // namespace

bool operator==(const Key& a, const Key& b) {
  if (a.lab_from_bone.matrix() != b.lab_from_bone.matrix() || a.locked != b.locked) return false;
  if (!a.tangents || !b.tangents) return !a.tangents && !b.tangents;
  return a.tangents->in == b.tangents->in && a.tangents->out == b.tangents->out &&
         a.tangents->broken == b.tangents->broken;
}

KeyedTrack::KeyedTrack(const PoseSeries& poses) { Assign(poses); }

const Key* KeyedTrack::Find(int frame) const {
  const auto key = keys_.find(frame);
  return key == keys_.end() ? nullptr : &key->second;
}

bool KeyedTrack::IsLocked(int frame) const {
  const Key* key = Find(frame);
  return key != nullptr && key->locked;
}

Pose KeyedTrack::At(double frame) const {
  if (keys_.empty()) return Pose::Identity();
  if (frame <= keys_.begin()->first) return keys_.begin()->second.lab_from_bone;
  if (frame >= keys_.rbegin()->first) return keys_.rbegin()->second.lab_from_bone;
  const auto right = keys_.upper_bound(static_cast<int>(std::floor(frame)));
  const auto left = std::prev(right);
  const Pose& from = left->second.lab_from_bone;
  const Pose& to = right->second.lab_from_bone;
  if (frame == left->first) return from;

  const double gap = right->first - left->first;
  const double t = (frame - left->first) / gap;
  Pose pose = Interpolate(from, to, t, Vec3::Zero());
  pose.translation() =
      from.translation() + t * t * (3 - 2 * t) * (to.translation() - from.translation()) +
      gap * t * (1 - t) * ((1 - t) * TangentsAt(left->first).out - t * TangentsAt(right->first).in);
  return pose;
}

Tangents KeyedTrack::TangentsAt(int frame) const {
  const auto key = keys_.find(frame);
  if (key == keys_.end()) return {};
  if (key->second.tangents) return *key->second.tangents;
  const Vec3 slope = AutomaticSlope(keys_, key);
  return {.in = slope, .out = slope};
}

PoseSeries KeyedTrack::Series(int frame_count, bool interpolate) const {
  PoseSeries poses(frame_count);
  if (keys_.empty()) return poses;
  for (int frame = 0; frame < frame_count; ++frame) {
    if (interpolate || keys_.contains(frame)) poses[frame] = At(frame);
  }
  return poses;
}

bool KeyedTrack::Set(int frame, const Pose& lab_from_bone) {
  if (IsLocked(frame)) return false;
  keys_[frame].lab_from_bone = lab_from_bone;
  return true;
}

bool KeyedTrack::Remove(int frame) { return !IsLocked(frame) && keys_.erase(frame) > 0; }

bool KeyedTrack::SetTangents(int frame, const std::optional<Tangents>& tangents) {
  if (!keys_.contains(frame) || IsLocked(frame)) return false;
  keys_[frame].tangents = tangents;
  return true;
}

bool KeyedTrack::Move(int from_frame, int to_frame) {
  if (!keys_.contains(from_frame) || IsLocked(from_frame) || IsLocked(to_frame)) return false;
  const Key key = keys_.extract(from_frame).mapped();
  keys_[to_frame] = key;
  return true;
}

void KeyedTrack::SetLocked(int frame, bool locked) {
  if (!keys_.contains(frame)) {
    if (!locked) return;
    Set(frame, At(frame));
  }
  keys_[frame].locked = locked;
}

void KeyedTrack::Assign(const PoseSeries& poses) {
  const int count = static_cast<int>(poses.size());
  std::erase_if(keys_, [&](const auto& entry) {
    const auto& [frame, key] = entry;
    const bool stays = frame < count && poses[frame] && SameInAFile(key.lab_from_bone, *poses[frame]);
    return !stays && !key.locked;
  });
  for (int frame = 0; frame < count; ++frame) {
    if (poses[frame]) keys_.try_emplace(frame, Key{.lab_from_bone = *poses[frame]});
  }
}

void KeyedTrack::Smooth(int first, int last, int window, const Vec3& pivot) {
  if (window < 3 || window % 2 == 0) throw Error("The smoothing window must be an odd number, 3 or more.");
  if (keys_.empty()) return;
  const KeyedTrack original = *this;
  const int first_key = keys_.begin()->first;
  const int last_key = keys_.rbegin()->first;
  for (int frame = std::max(first, first_key); frame <= std::min(last, last_key); ++frame) {
    const int reach = std::min({window / 2, frame - first_key, last_key - frame});
    const Pose middle = original.At(frame);
    Vec3 shift = Vec3::Zero();
    Vec3 turn = Vec3::Zero();
    for (int offset = -reach; offset <= reach && reach > 0; ++offset) {
      const double weight = (std::abs(offset) == reach ? 0.25 : 0.5) / reach;
      const Pose pose = original.At(frame + offset);
      shift += weight * (pose * pivot - middle * pivot);
      turn += weight * VectorFromRotation(pose.linear() * middle.linear().transpose());
    }
    Set(frame, reach > 0 ? MotionAbout(middle * pivot, turn, shift) * middle : middle);
  }
}

}  // namespace bonetrack
