# @package _global_
# Tuning without gold, by the type/token ratio of other text, against tuning by BPA.
defaults:
  - override /data: cbt
  - override /base: unigram
  - override /anneal: linear

select:
  reference: ewt_text
  lowercase: true

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model.gamma: 0.05,0.2,0.5
      model.s: 10,1000,100000,1000000
