_target_: segmenter.GeometricSchedule
start: 0.1
end: 1.0
