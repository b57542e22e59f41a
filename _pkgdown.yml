template:
  bootstrap: 5

reference:
  - title: Permutation importance
    contents:
      - permutation_importance
      - cross_fit
      - cv_importance
      - featsift-models
      - torch_model
      - as_sift_model
      - permutation_repeats
      - custom_metric
      - metric_pinball
  - title: Effects and interactions
    contents:
      - feature_effects
      - interaction_importance
  - title: Shares and comparisons
    contents:
      - shapley_importance
      - compare_importance
  - title: Groups of features
    contents:
      - cluster_features
      - starts_with("groups_from_")
  - title: Selecting features
    contents:
      - starts_with("select_")
      - cv_selection
      - cv_performance
      - selected_features
      - tidy.featsift_result
      - step_sift
  - title: Boruta and hybrid ranking in detail
    contents:
      - starts_with("importance_")
      - boruta_history
      - resolve_tentative
      - learner_ridge
      - hybrid_path
  - title: Plots
    contents:
      - starts_with("autoplot.")

articles:
  - title: Guides
    navbar: ~
    contents:
      - featsift
      - effects-and-interactions
      - correlated-features
      - selecting-features
      - what-changed
      - survival
      - sensors-and-time
      - images-and-pytorch
      - tidymodels-and-parallel
      - imputed-and-stored-data
      - methods-and-speed
