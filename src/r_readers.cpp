// The steps of reading a model that R does slowly or cannot do.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include <Rcpp/Lightest>

#include "model/lightgbm_export.h"
#include "model/xgboost_export.h"

namespace {

using ExportParser = void (*)(std::string_view, featsift::ExportFields&);

// One list of `numbers`, `strings` and `sizes` for each of `names`.
Rcpp::List parse_export(ExportParser parse, const Rcpp::RawVector& bytes,
                        const Rcpp::CharacterVector& names) {
  const auto wanted = Rcpp::as<std::vector<std::string>>(names);
  featsift::ExportFields fields;
  for (const std::string& name : wanted) fields.try_emplace(name);
  parse({reinterpret_cast<const char*>(bytes.begin()), static_cast<std::size_t>(bytes.size())},
        fields);
  Rcpp::List result(names.size());
  R_xlen_t position = 0;
  for (const std::string& name : wanted) {
    const featsift::ExportField& field = fields.at(name);
    Rcpp::CharacterVector strings(field.strings.size());
    R_xlen_t index = 0;
    for (const std::string& text : field.strings) {
      SET_STRING_ELT(strings, index++, Rf_mkCharCE(text.c_str(), CE_UTF8));
    }
    result[position++] =
        Rcpp::List::create(Rcpp::Named("numbers") = field.numbers, Rcpp::Named("strings") = strings,
                           Rcpp::Named("sizes") = field.sizes);
  }
  result.names() = names;
  return result;
}

double previous_double(double value) {
  return std::nextafter(value, -std::numeric_limits<double>::infinity());
}

// The largest double that rounds to a float below `bound`, which holds a float.
double last_below_float(double bound) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  if (!(std::fabs(bound) < kLargest)) return bound;
  const float below = std::nextafter(static_cast<float>(bound), -kLargest);
  const double halfway = (bound + below) / 2;
  return static_cast<float>(halfway) == below ? halfway : previous_double(halfway);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_parse_xgboost(const Rcpp::RawVector& bytes, const Rcpp::CharacterVector& names) {
  return parse_export(featsift::parse_xgboost_export, bytes, names);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_parse_lightgbm(const Rcpp::RawVector& bytes, const Rcpp::CharacterVector& names) {
  return parse_export(featsift::parse_lightgbm_export, bytes, names);
}

// For each bound, the threshold for which `x <= threshold` exactly when `x < bound`. With
// `as_float`, the model rounds x to a float before it compares.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_last_below(const Rcpp::NumericVector& bounds, bool as_float) {
  Rcpp::NumericVector thresholds = Rcpp::no_init(bounds.size());
  std::transform(bounds.begin(), bounds.end(), thresholds.begin(),
                 as_float ? last_below_float : previous_double);
  return thresholds;
}

// The positions, from 0, of the bits that each mask sets (`members`), and their counts (`sizes`).
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mask_members(const Rcpp::NumericVector& masks) {
  std::vector<int> sizes;
  std::vector<int> members;
  for (const double mask : masks) {
    if (!(mask >= 0 && mask < 0x1p64)) Rcpp::stop("a split on a factor is damaged");
    const std::size_t before = members.size();
    int position = 0;
    for (auto bits = static_cast<std::uint64_t>(mask); bits != 0; bits >>= 1U, ++position) {
      if ((bits & 1U) != 0) members.push_back(position);
    }
    sizes.push_back(static_cast<int>(members.size() - before));
  }
  return Rcpp::List::create(Rcpp::Named("sizes") = sizes, Rcpp::Named("members") = members);
}
