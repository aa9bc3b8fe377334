# @package _global_
# Two domains, each with its spaces removed and with them kept as symbols.
defaults:
  - override /base: unigram
  - override /anneal: linear

iterations: 500
model:
  s: 1000

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: cbt,cbt_spaces,ewt_text,ewt_spaces
