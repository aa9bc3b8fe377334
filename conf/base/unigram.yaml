_target_: segmenter.UnigramBase
