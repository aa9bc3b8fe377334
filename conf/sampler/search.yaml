_target_: segmenter.BlockedSampler
max_length: 16
type_moves_every: 5
