#include "io/settings/filter_file.h"

#include <fmt/core.h>

#include <map>

#include "core/error.h"
#include "io/disk/files.h"
#include "io/text/text.h"

namespace bonetrack {
namespace {

// Reads nested <Name>_begin ... <Name>_end blocks.
class BlockReader {
 public:
  BlockReader(std::string_view text, std::filesystem::path path)
      : lines_(SplitLines(text)), path_(std::move(path)) {
    std::erase_if(lines_, [](const Line& line) { return line.text.starts_with('#') || Words(line).empty(); });
  }

  CameraFilters ReadAll() {
    CameraFilters filters;
    bool found = false;
    while (next_ < lines_.size()) {
      const std::string key = Next();
      if (key == "radfilters_begin") {
        filters.radiograph = ReadChain("RadFilters");
      } else if (key == "drrfilters_begin") {
        filters.drr = ReadChain("DrrFilters");
      } else if (key == "drrrenderer_begin") {
        DrrSettings& drr = filters.renderer;
        ReadValues("DrrRenderer", {{"sampledistance", &drr.sample_distance},
                                   {"rayintensity", &drr.ray_intensity},
                                   {"cutoff", &drr.cutoff}});
        Check(drr);
      } else if (found || key.ends_with("_begin") || key.ends_with("_end")) {  // a title may come first
        Fail("expected RadFilters_begin, DrrRenderer_begin or DrrFilters_begin, found " +
             Quoted(line().text));
      } else {
        continue;
      }
      found = true;
    }
    if (!found)
      throw FileError(path_, "has no RadFilters, DrrRenderer or DrrFilters block; choose a .vie file");
    return filters;
  }

 private:
  static std::vector<std::string_view> Words(const Line& line) { return SplitWords(line.text, " \t;\""); }
  const Line& line() const { return lines_[next_ - 1]; }
  [[noreturn]] void Fail(const std::string& message) const { throw FileError(path_, line().number, message); }

  std::string Next() { return LowerCase(Words(lines_[next_++]).front()); }

  // The next key in a block, or nothing at its end.
  std::optional<std::string> NextIn(const std::string& block) {
    if (next_ == lines_.size()) Fail(fmt::format("the file ends inside a block; add {}_end", block));
    std::string key = Next();
    if (key == LowerCase(block) + "_end") return {};
    return key;
  }

  template <typename Settings>
  void Check(const Settings& settings) const {
    try {
      Validate(settings);
    } catch (const Error& error) {
      Fail(error.what());
    }
  }

  void ReadValues(const std::string& block, const std::map<std::string, double*>& values) {
    while (const auto key = NextIn(block)) {
      const std::vector<std::string_view> words = Words(line());
      if (!values.contains(*key) || words.size() != 2) {
        Fail(fmt::format("expected a setting of {0} with one number, or {0}_end; found {1}", block,
                         Quoted(line().text)));
      }
      *values.at(*key) = FiniteNumber(words[1], path_, line().number);
    }
  }

  std::vector<Filter> ReadChain(const std::string& block) {
    std::vector<Filter> chain;
    while (const auto key = NextIn(block)) {
      auto& kind = chain.emplace_back().kind;
      if (key == "sobelfilter_begin") {
        auto& sobel = kind.emplace<SobelFilter>();
        ReadValues("SobelFilter",
                   {{"scale", &sobel.blend}, {"blend", &sobel.scale}});  // swapped in every file
      } else if (key == "contrastfilter_begin") {
        auto& contrast = kind.emplace<ContrastFilter>();
        ReadValues("ContrastFilter", {{"alpha", &contrast.alpha}, {"beta", &contrast.beta}});
      } else if (key == "gaussianfilter_begin") {
        ReadValues("GaussianFilter", {{"radius", &kind.emplace<GaussianFilter>().radius}});
      } else if (key == "sharpenfilter_begin") {
        auto& sharpen = kind.emplace<SharpenFilter>();
        ReadValues("SharpenFilter", {{"radius", &sharpen.radius}, {"contrast", &sharpen.contrast}});
      } else {
        Fail(fmt::format("expected a Sobel, Contrast, Gaussian or Sharpen filter, or {}_end; found {}", block,
                         Quoted(line().text)));
      }
      Check(chain);
    }
    return chain;
  }

  std::vector<Line> lines_;
  std::filesystem::path path_;
  size_t next_ = 0;
};

std::string Block(std::string_view name, const std::string& content) {
  return fmt::format("{0}_begin\n{1}{0}_end\n", name, content);
}

struct FilterText {
  std::string operator()(const SobelFilter& f) const {
    return Block("SobelFilter", fmt::format("Scale {}\nBlend {}\n", f.blend, f.scale));
  }
  std::string operator()(const ContrastFilter& f) const {
    return Block("ContrastFilter", fmt::format("Alpha {}\nBeta {}\n", f.alpha, f.beta));
  }
  std::string operator()(const GaussianFilter& f) const {
    return Block("GaussianFilter", fmt::format("Radius {}\n", f.radius));
  }
  std::string operator()(const SharpenFilter& f) const {
    return Block("SharpenFilter", fmt::format("Radius {}\nContrast {}\n", f.radius, f.contrast));
  }
};

std::string ChainText(const std::vector<Filter>& chain) {
  std::string text;
  for (const Filter& filter : chain) text += filter.enabled ? std::visit(FilterText(), filter.kind) : "";
  return text;
}

}  // namespace

CameraFilters ParseFilters(std::string_view text, const std::filesystem::path& path) {
  return BlockReader(text, path).ReadAll();
}

CameraFilters ReadFilters(const std::filesystem::path& path) {
  return ParseFilters(ReadTextFile(path), path);
}

std::string FormatFilters(const CameraFilters& filters) {
  const DrrSettings& drr = filters.renderer;
  return Block("RadFilters", ChainText(filters.radiograph)) +
         Block("DrrRenderer", fmt::format("SampleDistance {}\nRayIntensity {}\nCutoff {}\n",
                                          drr.sample_distance, drr.ray_intensity, drr.cutoff)) +
         Block("DrrFilters", ChainText(filters.drr));
}

void WriteFilters(const std::filesystem::path& path, const CameraFilters& filters) {
  WriteAtomically(path, FormatFilters(filters));
}

}  // namespace bonetrack
