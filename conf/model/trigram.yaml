# @package _global_
defaults:
  - override /data: tagged_sample
  - override /base: null

model:
  _target_: segmenter.TrigramModel
  smoothing: 6.0
  shape_strength: 0.5
  rare: 30
