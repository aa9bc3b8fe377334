_target_: segmenter.Puddle
window: 2
