_target_: segmenter.NoBoundaries
