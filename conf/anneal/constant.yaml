_target_: segmenter.ConstantSchedule
tau: 1.0
