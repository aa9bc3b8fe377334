_target_: segmenter.LinearSchedule
start: 0.1
end: 1.0
