_target_: segmenter.BestSample
