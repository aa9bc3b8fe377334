_target_: segmenter.RandomBoundaries
p: 0.5
