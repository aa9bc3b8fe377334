_target_: segmenter.LearnedBase
order: 4
discount: 3.0
