#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bonetrack {

// A cell that holds `text` as text: quoted where needed, and led by an apostrophe where a spreadsheet would
// run it as a formula.
std::string CsvText(std::string_view text);
// Undoes that apostrophe.
std::string TextOfCell(std::string cell);

// Nine significant digits whatever the locale; an empty cell for no value.
std::string CsvNumber(std::optional<double> value);

struct CsvRow {
  int line = 0;                    // counts from 1
  std::vector<std::string> cells;  // unquoted and trimmed; the last is not empty
};

struct CsvTable {
  char separator = ',';  // or ';', '\t' or ' '
  std::vector<CsvRow> rows;
};

// The rows that start with a number show the separator, so a title or a header cannot mislead. Commas are
// decimal marks where something else separates. Empty rows and rows that start with # are left out.
CsvTable ParseCsv(std::string_view text);

}  // namespace bonetrack
