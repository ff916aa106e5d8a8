#include "core/version.h"

namespace bonetrack {

std::string_view Version() { return BONETRACK_VERSION; }

}  // namespace bonetrack
