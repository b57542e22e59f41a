#ifndef FEATSIFT_MODEL_XGBOOST_EXPORT_H
#define FEATSIFT_MODEL_XGBOOST_EXPORT_H

#include <string_view>

#include "model/export_fields.h"

namespace featsift {

// Reads xgboost's UBJSON export. A field's name is its own key after the key of the object that
// holds it, as in "trees.left_children". Throws std::runtime_error on a damaged export.
void parse_xgboost_export(std::string_view bytes, ExportFields& fields);

}  // namespace featsift

#endif
