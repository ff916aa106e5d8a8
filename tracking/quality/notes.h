#pragma once

// What a pose's note may say. docs/notes.md explains each to users.
namespace bonetrack::notes {

constexpr const char* kNoStart = "no starting pose";
constexpr const char* kBlank = "the radiographs are blank";
constexpr const char* kUnseen = "no camera sees the bone";
constexpr const char* kLeftView = "the bone left the view";
constexpr const char* kAbsent = "nothing here looks like this bone";
constexpr const char* kRivalled = "another pose fits about as well; check the overlay";
constexpr const char* kWeak =
    "the match is weak; check the overlay, and try a wider segmentation or a MaskFile";
constexpr const char* kOneCameraMisfits =
    "one camera is fitted better by another pose; check the cameras' order and their calibrations";
constexpr const char* kSwapped =
    "the cameras fit better swapped; check which calibration goes with which frames";
constexpr const char* kMirrored = "the volume's mirror image fits better; check its side and VolumeFlip";
constexpr const char* kFarFromStart = "found far from its start; check the start, its unit and the volume";
constexpr const char* kAlone = "found here, but not in the frames next to it";
constexpr const char* kImprecise = "the radiographs do not fix the pose closely";
constexpr const char* kInPlane = "good in the plane, but one camera does not fix its depth";
constexpr const char* kViewsDisagree = "the cameras disagree; check their timing and calibration";
constexpr const char* kAsCalibrated = "the cameras need a correction; track without --as-calibrated";
constexpr const char* kNearJump = "a camera dropped or repeated a frame about here";
constexpr const char* kUnsettled = "the search did not settle";
constexpr const char* kBetterNearby = "the default tracker finds a better fit nearby";
constexpr const char* kPenetrates = "penetrates another bone";

}  // namespace bonetrack::notes
