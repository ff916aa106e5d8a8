#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bonetrack {

// A cell that holds `text` as text: quoted where needed, and led by an apostrophe where a spreadsheet would
// run it as a formula.
std::string CsvText(std::string_view text);

// Nine significant digits whatever the locale; an empty cell for no value.
std::string CsvNumber(std::optional<double> value);

struct CsvRow {
  int line = 0;  // counts from 1
  std::vector<std::string> cells;
};

// Undoes the quotes and apostrophes of CsvText. Rows with only empty cells are left out.
std::vector<CsvRow> ParseCsv(std::string_view text, char separator);

}  // namespace bonetrack
