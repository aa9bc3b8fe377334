_target_: segmenter.RandomInit
p: null  # model.gamma unless set
