_target_: segmenter.BranchingEntropy
max_length: 7
