#ifndef FEATSIFT_R_MIX_H
#define FEATSIFT_R_MIX_H

// A mix is what the predict engine gives to a model: rows of `x`, cut into consecutive segments, in
// each of which some columns come from the donors instead. Rows and columns count from 1.

#include <vector>

#include "r_bridge.h"

namespace featsift {

struct Segment {
  R_xlen_t begin;
  R_xlen_t end;
  const int* first_column;
  const int* last_column;
};

inline std::vector<Segment> read_segments(SEXP sizes, SEXP columns) {
  std::vector<Segment> segments;
  R_xlen_t begin = 0;
  for (R_xlen_t index = 0; index < Rf_xlength(sizes); ++index) {
    SEXP members = VECTOR_ELT(columns, index);
    const R_xlen_t end = begin + INTEGER_RO(sizes)[index];
    segments.push_back(
        {begin, end, INTEGER_RO(members), INTEGER_RO(members) + Rf_xlength(members)});
    begin = end;
  }
  return segments;
}

}  // namespace featsift

#endif
