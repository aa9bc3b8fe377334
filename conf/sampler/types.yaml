_target_: segmenter.TypeSampler
max_length: 24
