_target_: segmenter.BigramBase
discount: 0.75
