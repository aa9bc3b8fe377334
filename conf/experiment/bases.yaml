# @package _global_
# Uniform, unigram and bigram base distributions.
defaults:
  - override /data: cbt
  - override /anneal: linear

iterations: 300

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      base: uniform,unigram,bigram
      model.s: 1,1000
      seed: 0,1
