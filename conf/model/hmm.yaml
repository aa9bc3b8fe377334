# @package _global_
defaults:
  - override /data: tagged_sample
  - override /base: null

model:
  _target_: segmenter.HiddenMarkovModel
  transition_lambda: 0.1
  emission_lambda: 0.001
