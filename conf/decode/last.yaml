_target_: segmenter.LastSample
