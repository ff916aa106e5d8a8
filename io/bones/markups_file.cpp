#include "io/bones/markups_file.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "io/disk/files.h"

namespace bonetrack {

std::vector<Vec3> ReadMarkups(const std::filesystem::path& path) {
  try {
    const nlohmann::json markup = nlohmann::json::parse(ReadTextFile(path)).at("markups").at(0);
    const Vec3 signs = markup.value("coordinateSystem", "LPS") == "RAS" ? Vec3(-1, -1, 1) : Vec3::Ones();
    std::vector<Vec3> points;
    for (const nlohmann::json& point : markup.at("controlPoints")) {
      points.emplace_back(signs.cwiseProduct(Vec3(point.at("position").get<std::array<double, 3>>().data())));
    }
    return points;
  } catch (const nlohmann::json::exception& error) {
    throw FileError(path, fmt::format("not a Slicer point list; save it as .mrk.json ({})", error.what()));
  }
}

}  // namespace bonetrack
