#ifndef FEATSIFT_MODEL_LIGHTGBM_EXPORT_H
#define FEATSIFT_MODEL_LIGHTGBM_EXPORT_H

#include <string_view>

#include "model/export_fields.h"

namespace featsift {

// Reads lightgbm's text export, whose lines are "name=values". The header's values are kept as
// strings and the trees' as numbers. Throws std::runtime_error on a damaged export.
void parse_lightgbm_export(std::string_view text, ExportFields& fields);

}  // namespace featsift

#endif
