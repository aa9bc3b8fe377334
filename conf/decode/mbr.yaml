_target_: segmenter.MinimumBayesRisk
burn_in: 0  # iterations, or below 1 a share of them
thin: 1
