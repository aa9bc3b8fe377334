_target_: segmenter.TransitionalProbabilities
measure: forward  # or backward, or mi
threshold: relative  # or absolute
