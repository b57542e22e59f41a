#ifndef FEATSIFT_MODEL_EXPORT_FIELDS_H
#define FEATSIFT_MODEL_EXPORT_FIELDS_H

#include <map>
#include <string>
#include <vector>

namespace featsift {

// Everything that a model's export holds under one name. A name that each tree repeats has its
// values run together, which is how the neutral tree format wants them.
struct ExportField {
  std::vector<double> numbers;
  std::vector<std::string> strings;
  std::vector<double> sizes;  // how many values each occurrence of a list had
};

// The caller adds the names that it wants; a parser fills these and skips all others.
using ExportFields = std::map<std::string, ExportField, std::less<>>;

}  // namespace featsift

#endif
