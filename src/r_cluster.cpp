#include "cluster/dissimilarity.h"
#include "cluster/linkage.h"
#include "r_bridge.h"

// The `left` and `right` side and the `height` of each merge of the columns of `x`, of which there
// are at least two, and their `order`. `linkage` counts from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_cluster_columns(SEXP x, bool by_rank, int linkage, int threads) {
  using namespace featsift;
  Workers workers = make_workers(threads);
  const Dendrogram tree = link_clusters(column_dissimilarities(view_table(x), by_rank, workers),
                                        static_cast<Linkage>(linkage));
  return Rcpp::List::create(Rcpp::Named("left") = tree.left, Rcpp::Named("right") = tree.right,
                            Rcpp::Named("height") = tree.heights,
                            Rcpp::Named("order") = tree.order);
}
