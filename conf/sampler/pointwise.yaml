_target_: segmenter.PointwiseSampler
