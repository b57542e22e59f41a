// Reads the neutral formats of R/model-native-format.R into a NativeModel.

#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/named.h"
#include "permutation/head_predictor.h"
#include "permutation/linear_predictor.h"
#include "permutation/native_engine.h"
#include "permutation/tree_predictor.h"
#include "r_bridge.h"

namespace featsift {
namespace {

void require_size(bool fits) {
  if (!fits) throw std::invalid_argument("the model's parts differ in size");
}

// The values of one field of a neutral model, which must have the given type and size.
const void* field(const Rcpp::List& model, const char* name, int type, std::size_t size) {
  SEXP values = model[name];
  require_size(TYPEOF(values) == type && static_cast<std::size_t>(Rf_xlength(values)) == size);
  return DATAPTR_RO(values);
}

// Each tree's part of a field with `width` values per node: one vector, or a list of one per tree.
std::vector<Column> tree_parts(SEXP values, const std::vector<int>& sizes, std::size_t width = 1) {
  const bool is_list = TYPEOF(values) == VECSXP;
  std::vector<Column> parts;
  std::size_t used = 0;
  require_size(!is_list || static_cast<std::size_t>(Rf_xlength(values)) == sizes.size());
  for (const int size : sizes) {
    SEXP source = is_list ? VECTOR_ELT(values, static_cast<R_xlen_t>(parts.size())) : values;
    const std::size_t first = is_list ? 0 : used;
    used = first + static_cast<std::size_t>(size) * width;
    const auto length = static_cast<std::size_t>(Rf_xlength(source));
    const bool ends_source = is_list || parts.size() + 1 == sizes.size();
    require_size(size > 0 && (ends_source ? used == length : used <= length));
    parts.push_back(view_values(source, first, used - first));
  }
  return parts;
}

TreeArrays view_trees(const Rcpp::List& model, std::size_t outputs) {
  const auto sizes = Rcpp::as<std::vector<int>>(model["sizes"]);
  TreeArrays arrays;
  arrays.width = static_cast<std::size_t>(std::max(Rcpp::as<int>(model["width"]), 1));
  arrays.outputs = outputs;
  const auto optional_parts = [&](SEXP values) {
    return Rf_xlength(values) == 0 ? std::vector<Column>(sizes.size()) : tree_parts(values, sizes);
  };
  const std::vector<Column> left = tree_parts(model["left"], sizes);
  const std::vector<Column> right = tree_parts(model["right"], sizes);
  const std::vector<Column> column = tree_parts(model["column"], sizes);
  const std::vector<Column> threshold = tree_parts(model["threshold"], sizes);
  const std::vector<Column> value = tree_parts(model["value"], sizes, arrays.width);
  const std::vector<Column> missing_left = optional_parts(model["missing_left"]);
  const std::vector<Column> first_output = optional_parts(model["first_output"]);
  const auto indices = [](const Column& part) { return Indices{part.integers, part.reals}; };
  for (std::size_t tree = 0; tree < sizes.size(); ++tree) {
    require_size(threshold[tree].reals != nullptr && value[tree].reals != nullptr);
    arrays.trees.push_back({left[tree].stored, indices(left[tree]), indices(right[tree]),
                            indices(column[tree]), threshold[tree].reals, value[tree].reals,
                            missing_left[tree].integers, first_output[tree].integers});
  }
  arrays.set_nodes = Rcpp::as<std::vector<int>>(model["set_nodes"]);
  arrays.set_sizes = Rcpp::as<std::vector<int>>(model["set_sizes"]);
  arrays.set_members = Rcpp::as<std::vector<int>>(model["set_members"]);
  arrays.sets_go_right = Rcpp::as<bool>(model["sets_go_right"]);
  return arrays;
}

const double* reals(const Rcpp::List& model, const char* name, std::size_t size) {
  return static_cast<const double*>(field(model, name, REALSXP, size));
}

std::vector<ColumnSet> read_terms(const Rcpp::List& model) {
  const auto sizes = Rcpp::as<std::vector<std::size_t>>(model["term_sizes"]);
  const std::size_t total = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
  const auto* columns = static_cast<const int*>(field(model, "term_columns", INTSXP, total));
  std::vector<ColumnSet> terms;
  for (const std::size_t size : sizes) {
    terms.emplace_back(columns, columns + size);
    columns += size;
  }
  return terms;
}

TermDesign read_term_design(const Rcpp::List& model, Table table, std::vector<ColumnSet> terms) {
  const Rcpp::List design = model["design"];
  SEXP given = design["lookups"];
  require_size(TYPEOF(given) == VECSXP);
  std::vector<Column> lookups;
  for (R_xlen_t index = 0; index < Rf_xlength(given); ++index) {
    SEXP values = VECTOR_ELT(given, index);
    lookups.push_back(view_values(values, 0, static_cast<std::size_t>(Rf_xlength(values))));
  }
  return {std::move(table), std::move(lookups), std::move(terms)};
}

std::unique_ptr<Predictor> read_linear(const Rcpp::List& model, Table table, std::size_t outputs) {
  const std::vector<ColumnSet> all_terms = read_terms(model);
  const double* given = reals(model, "coefficients", all_terms.size() * outputs);
  std::vector<ColumnSet> terms;
  std::vector<std::vector<double>> coefficients;
  for (std::size_t term = 0; term < all_terms.size(); ++term) {
    std::vector<double> own(outputs);
    for (std::size_t output = 0; output < outputs; ++output) {
      own[output] = given[output * all_terms.size() + term];
    }
    if (std::all_of(own.begin(), own.end(), [](double value) { return value == 0; })) continue;
    terms.push_back(all_terms[term]);
    coefficients.push_back(std::move(own));
  }
  return std::make_unique<LinearPredictor>(
      read_term_design(model, std::move(table), std::move(terms)), std::move(coefficients),
      outputs);
}

std::unique_ptr<Predictor> read_head(const Rcpp::List& model, Table table, std::size_t outputs) {
  TermDesign design = read_term_design(model, std::move(table), read_terms(model));
  HeadArrays arrays;
  arrays.activation = named<Activation>(Rcpp::as<std::string>(model["activation"]),
                                        {{"exp", Activation::kExp},
                                         {"logistic", Activation::kLogistic},
                                         {"power", Activation::kPower}});
  arrays.parameter = *reals(model, "parameter", 1);
  arrays.inputs = design.terms();
  arrays.units = static_cast<std::size_t>(Rf_xlength(model["biases"]));
  arrays.outputs = outputs;
  arrays.centres = reals(model, "centres", arrays.inputs);
  arrays.curvatures = reals(model, "curvatures", arrays.inputs);
  arrays.biases = reals(model, "biases", arrays.units);
  arrays.input_weights = reals(model, "input_weights", arrays.units * arrays.inputs);
  arrays.output_weights = reals(model, "output_weights", arrays.units * outputs);
  if (Rf_xlength(model["coefficients"]) > 0) {
    arrays.direct_weights = reals(model, "coefficients", arrays.inputs * outputs);
  }
  return std::make_unique<HeadPredictor>(std::move(design), Head(arrays));
}

Output read_output(const Rcpp::List& output) {
  auto offset = Rcpp::as<std::vector<double>>(output["offset"]);
  const auto pooling = Rcpp::as<std::string>(output["pooling"]);
  const bool complement =
      offset.size() == 1 && Rf_xlength(output["classes"]) == 2 && pooling == "none";
  return {std::move(offset), Rcpp::as<double>(output["scale"]),
          Rcpp::as<std::string>(output["link"]), complement, pooling};
}

}  // namespace
}  // namespace featsift

using featsift::NativeModel;

// `groups` holds each group's design columns, from 0, and `offsets` is empty or has one for each
// row. The handle keeps `model` alive.
// [[Rcpp::export(rng = false)]]
SEXP cpp_native_new(const Rcpp::List& model, int rows, const Rcpp::List& groups,
                    const std::vector<double>& offsets, int threads) {
  const Rcpp::List design = model["design"];
  featsift::Table table = featsift::view_table(design["table"]);
  if (table.columns.empty()) table.rows = static_cast<std::size_t>(rows);
  if (table.rows != static_cast<std::size_t>(rows)) {
    throw std::invalid_argument("the model's preprocessing changes the number of rows");
  }
  auto native = std::make_unique<NativeModel>(NativeModel{
      nullptr, featsift::read_output(model["output"]), table.rows, table.columns.size()});
  featsift::require_size(offsets.empty() || offsets.size() == table.rows);
  native->row_offsets = offsets;
  const auto absent = Rcpp::as<double>(design["absent"]);
  for (featsift::Column& column : table.columns) {
    column.absent = absent;
    native->design_bytes += column.stored * sizeof(double);
  }
  const std::size_t outputs = native->output.sums();
  const auto kind = Rcpp::as<std::string>(model["kind"]);
  featsift::Workers workers = featsift::make_workers(threads);
  if (kind == "trees") {
    native->predictor = std::make_unique<featsift::TreePredictor>(
        featsift::view_trees(model, outputs), table, workers);
  } else {
    const auto read = kind == "head" ? featsift::read_head : featsift::read_linear;
    native->predictor = read(model, std::move(table), outputs);
  }
  for (R_xlen_t group = 0; group < groups.size(); ++group) {
    native->groups.emplace_back();
    for (const std::uint32_t column : Rcpp::as<featsift::ColumnSet>(groups[group])) {
      if (column >= native->design_columns) throw std::invalid_argument("the design is damaged");
      if (native->predictor->uses(column)) native->groups.back().push_back(column);
    }
  }
  return Rcpp::XPtr<NativeModel>(native.release(), true, R_NilValue, model);
}
