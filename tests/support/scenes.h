#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "core/error.h"
#include "core/phantom.h"
#include "core/random.h"
#include "tracking/track.h"

namespace bonetrack {

// One device for all the tests of a program.
std::shared_ptr<Device> TestDevice();

Phantom SmallPhantom(PhantomOptions options);
// Changes each frame of a camera as it is read.
void AlterFrames(Trial& trial, int camera, const std::function<void(int frame, Radiograph&)>& alter);

// Gives a camera, for each frame, the image that it had for another.
void ReorderFrames(Trial& trial, int camera, const std::function<int(int frame)>& original);

// Every bone from its rough start, over all frames.
TrackRequest RequestFor(const Phantom& phantom);
TrackSummary TrackPhantom(const Phantom& phantom, const TrackRequest& request);
// Infinite without a pose.
PoseError ErrorOf(const Phantom& phantom, const Fit& fit);
bool IsRight(const PoseError& error);  // within 1 mm and 2 degrees

// Every bone is ok in every frame, and within these errors.
void ExpectAllOk(const Phantom& phantom, const TrackSummary& summary, const PoseError& limits);
// There is a fit for every bone and frame, and no wrong pose is ok. Returns how many right ones are flagged.
int CheckHonesty(const Phantom& phantom, const TrackSummary& summary);

Pose RandomPose(Random& random, double reach = 100);
Mesh BoxMesh(const Vec3& low, const Vec3& high);

// Matches a function that throws Error with this in its message.
inline auto Refuses(const std::string& words) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
}

}  // namespace bonetrack
