_target_: segmenter.IncrementSchedule
start: 0.1
step: 0.1
