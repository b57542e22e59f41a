#ifndef FEATSIFT_CONDITIONAL_TERM_SEARCH_H
#define FEATSIFT_CONDITIONAL_TERM_SEARCH_H

#include <cstddef>
#include <vector>

#include "conditional/dictionary.h"

namespace featsift::conditional {

// Five standard errors, as chi-squared: such a tie is no accident, and is worth refining.
constexpr double kClearScore = 25;

// What a search may use.
struct Menu {
  std::vector<std::size_t> lines;  // of the dictionary
  std::vector<std::size_t> first;  // some of those, which are taken whatever they explain
};

struct FoundTerms {
  std::vector<Product> terms;  // in the order in which they were taken
  // If those show a curved tie with a few numbers: a smooth surface over them, for what they miss.
  std::vector<Product> surface;
  std::vector<Floats> mixes;  // the values that some of `terms` point to
  double score = 0;           // of all `terms`, as chi-squared
};

// Forward selection of the terms that predict `target`, which is NaN where it is missing.
//
// The search takes lines first. Then, while that helps, it screens the residuals for columns along
// which they bend or step and for products, and adds those to its candidates. A term must explain
// more than the luckiest of its rivals would, so thousands of columns cost little accuracy.
FoundTerms search_terms(const Dictionary& dictionary, const std::vector<double>& target,
                        const Menu& menu);

}  // namespace featsift::conditional

#endif
