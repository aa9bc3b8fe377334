_target_: segmenter.RunInit
path: null  # the folder of a finished run
