_target_: segmenter.StepSchedule
start: 0.1
end: 1.0
steps: 10
