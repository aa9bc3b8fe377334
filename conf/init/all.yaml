_target_: segmenter.AllBoundaries
