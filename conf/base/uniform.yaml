_target_: segmenter.UniformBase
