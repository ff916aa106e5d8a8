#include "io/text/csv.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text/text.h"

namespace bonetrack {
namespace {

bool StartsLikeFormula(std::string_view text) {
  return !text.empty() && std::string_view("=+-@\t\r'").find(text.front()) != std::string_view::npos;
}

bool StartsWithNumber(std::string_view line) {
  const std::string_view rest = Trimmed(line, " \t,;\"");
  return ParseNumber(rest.substr(0, rest.find_first_of(" \t,;\""))).has_value();
}

char FindSeparator(const std::vector<Line>& lines) {
  constexpr int kEnoughLines = 200;
  bool commas = false;
  bool words_are_numbers = true;
  bool several_words = false;
  bool tabs = false;
  int seen = 0;
  for (const Line& line : lines) {
    if (!StartsWithNumber(line.text)) continue;
    if (line.text.substr(0, line.text.find(",\"")).find(';') != std::string_view::npos)
      return ';';  // not in a note
    tabs |= line.text.find('\t') != std::string_view::npos;
    commas |= line.text.find(',') != std::string_view::npos;
    const std::vector<std::string_view> words = SplitWords(line.text, " \t");
    several_words |= words.size() > 1;
    words_are_numbers &= std::ranges::none_of(words, [](std::string_view word) {
      return word.starts_with(',') || word.ends_with(',') || std::ranges::count(word, ',') > 1;
    });
    if (++seen == kEnoughLines) break;
  }
  if (seen == 0 || (commas && !(several_words && words_are_numbers))) return ',';
  return tabs ? '\t' : ' ';
}

std::vector<std::string> SplitCells(std::string_view line, char separator) {
  const bool blanks = separator == ' ' || separator == '\t';
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '"' && quoted && line.substr(i, 2) == "\"\"") {
      cells.back() += line[++i];
    } else if (c == '"' && (quoted || Trimmed(cells.back()).empty())) {
      quoted = !quoted;
    } else if (quoted || (c != separator && !(blanks && c == ' ' && ParseNumber(cells.back())))) {
      cells.back() += c;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(Trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace

std::string CsvText(std::string_view text) {
  std::string cell = StartsLikeFormula(text) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c == '\n' || c == '\r' ? ' ' : c);
  return cell.find_first_of(",;\"\t") == std::string::npos ? cell : '"' + cell + '"';
}

std::string TextOfCell(std::string cell) {
  if (cell.starts_with('\'') && StartsLikeFormula(std::string_view(cell).substr(1))) cell.erase(0, 1);
  return cell;
}

std::string CsvNumber(std::optional<double> value) {
  return value && std::isfinite(*value) ? fmt::format("{:.9g}", *value + 0.0) : "";
}

CsvTable ParseCsv(std::string_view text) {
  const std::vector<Line> lines = SplitLines(text);
  CsvTable table = {.separator = FindSeparator(lines)};
  for (const Line& line : lines) {
    CsvRow row = {line.number, SplitCells(line.text, table.separator)};
    if (row.cells.empty()) continue;
    // A row of numbers whose first cell is a spreadsheet's error, such as #REF!, is no comment.
    const bool numbers = row.cells.size() >= 3 && ParseNumber(row.cells[1]) && ParseNumber(row.cells.back());
    if (numbers || !line.text.starts_with('#')) table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace bonetrack
