#include "io/bones/ply_file.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/error.h"
#include "io/bones/mesh_corners.h"
#include "io/text/text.h"

// VTK's reader crashes on a file that is cut short.

namespace bonetrack {
namespace {

struct PlyType {
  std::string_view name;
  std::string_view sized_name;
  size_t bytes;
  double (*decode)(const char*);
};

template <typename Number>
constexpr PlyType PlyTypeOf(std::string_view name, std::string_view sized_name) {
  return {name, sized_name, sizeof(Number), [](const char* bytes) {
            Number number;
            std::memcpy(&number, bytes, sizeof(number));
            return static_cast<double>(number);
          }};
}

constexpr std::array kPlyTypes = {
    PlyTypeOf<int8_t>("char", "int8"),    PlyTypeOf<uint8_t>("uchar", "uint8"),
    PlyTypeOf<int16_t>("short", "int16"), PlyTypeOf<uint16_t>("ushort", "uint16"),
    PlyTypeOf<int32_t>("int", "int32"),   PlyTypeOf<uint32_t>("uint", "uint32"),
    PlyTypeOf<float>("float", "float32"), PlyTypeOf<double>("double", "float64")};

struct PlyProperty {
  std::string_view name;
  const PlyType* type = nullptr;
  const PlyType* count_type = nullptr;  // of a list
};

struct PlyElement {
  std::string_view name;
  size_t count = 0;
  std::vector<PlyProperty> properties;
};

class PlyReader {
 public:
  PlyReader(std::string_view bytes, const std::filesystem::path& path) : rest_(bytes), path_(path) {}

  Mesh Read() {
    for (const PlyElement& element : ReadHeader()) {
      for (const std::string_view axis : {"x", "y", "z"}) {
        if (element.name == "vertex" && std::ranges::count(element.properties, axis, &PlyProperty::name) == 0)
          Fail("its vertices lack x, y or z");
      }
      for (size_t i = 0; i < element.count && !element.properties.empty(); ++i) ReadItem(element);
    }
    return MeshOfIndices(vertices_, triangles_, path_);
  }

 private:
  [[noreturn]] void Fail(const std::string& cause) const {
    const std::string message = cause + "; export the mesh again";
    throw binary_ ? FileError(path_, message) : FileError(path_, line_, message);
  }

  std::vector<std::string_view> HeaderLine() {
    ++line_;
    const size_t end = rest_.find('\n');
    if (end == std::string_view::npos) Fail("the PLY header does not end");
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return SplitWords(text, " \t\r");
  }

  const PlyType* Type(std::string_view name) const {
    for (const PlyType& type : kPlyTypes) {
      if (name == type.name || name == type.sized_name) return &type;
    }
    Fail("the type " + Quoted(name) + " is unknown");
  }

  size_t Whole(double number) const {
    if (!(number >= 0 && number <= UINT32_MAX) || number != std::floor(number))
      Fail("a count or an index is out of range");
    return static_cast<size_t>(number);
  }

  std::vector<PlyElement> ReadHeader() {
    if (HeaderLine() != std::vector<std::string_view>{"ply"}) Fail("it does not start like a PLY file");
    std::vector<PlyElement> elements;
    std::string_view format;
    for (auto words = HeaderLine(); words.empty() || words[0] != "end_header"; words = HeaderLine()) {
      if (words.empty()) continue;
      if (words[0] == "format" && words.size() == 3) {
        format = words[1];
      } else if (words[0] == "element" && words.size() == 3) {
        elements.push_back({words[1], Whole(FiniteNumber(words[2], path_, line_))});
      } else if (words[0] == "property" && words.size() == 3 && !elements.empty()) {
        elements.back().properties.push_back({words[2], Type(words[1])});
      } else if (words[0] == "property" && words.size() == 5 && !elements.empty()) {
        elements.back().properties.push_back({words[4], Type(words[3]), Type(words[2])});
      } else if (words[0] == "element" || words[0] == "property") {
        Fail("this line of the header is incomplete or out of place");
      }
    }
    if (format != "ascii" && format != "binary_little_endian" && format != "binary_big_endian")
      Fail("the format " + Quoted(format) + " is unknown");
    binary_ = format != "ascii";
    swapped_ = (format == "binary_big_endian") != (std::endian::native == std::endian::big);
    ++line_;
    return elements;
  }

  std::string_view Take(size_t count) {
    if (count == 0 || count > rest_.size()) Fail("the file is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  double Next(const PlyType& type) {
    if (binary_) {
      std::string bytes(Take(type.bytes));
      if (swapped_) std::ranges::reverse(bytes);
      return type.decode(bytes.data());
    }
    constexpr std::string_view kBlanks = " \t\r\n";
    for (; !rest_.empty() && kBlanks.find(rest_.front()) != std::string_view::npos; rest_.remove_prefix(1))
      line_ += rest_.front() == '\n' ? 1 : 0;
    const std::string_view word = Take(std::min(rest_.find_first_of(kBlanks), rest_.size()));
    const std::optional<double> number = ParseNumber(word);  // a normal may well be NaN
    if (!number) Fail("expected a number, found " + Quoted(word));
    return *number;
  }

  void ReadItem(const PlyElement& element) {
    Corner vertex = {};
    for (const PlyProperty& property : element.properties) {
      const bool corners =
          element.name == "face" && (property.name == "vertex_indices" || property.name == "vertex_index");
      std::vector<size_t> polygon;
      for (size_t left = property.count_type != nullptr ? Whole(Next(*property.count_type)) : 1; left > 0;
           --left) {
        const double value = Next(*property.type);
        if (corners) polygon.push_back(Whole(value));
        if (property.name == "x" || property.name == "y" || property.name == "z")
          vertex.at(property.name.front() - 'x') = static_cast<float>(value);
      }
      AddFan(polygon, triangles_);
    }
    if (element.name == "vertex") vertices_.push_back(vertex);
  }

  std::string_view rest_;
  const std::filesystem::path& path_;
  int line_ = 0;
  bool binary_ = false;
  bool swapped_ = false;
  std::vector<Corner> vertices_;
  std::vector<size_t> triangles_;
};

}  // namespace

Mesh ParsePly(std::string_view bytes, const std::filesystem::path& path) {
  return PlyReader(bytes, path).Read();
}

}  // namespace bonetrack
