_target_: segmenter.DiBS
threshold: 0.5
phrasal: false
boundary_rate: null
