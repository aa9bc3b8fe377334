# @package _global_
defaults:
  - override /sampler: blocked

model:
  _target_: segmenter.PitmanYorBigram
  beta: 0.5
  unigram_discount: 0.5
  unigram_strength: 100.0
  bigram_discount: 0.5
  bigram_strength: 10.0
  resample: true
