# @package _global_
defaults:
  - override /base: learned
  - override /sampler: search

model:
  _target_: segmenter.CueModel
  weights: null
  jobs: null
