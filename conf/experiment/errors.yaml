# @package _global_
# The mistakes of the best Dirichlet-process setting, in each job's report.
defaults:
  - override /data: cbt
  - override /base: unigram
  - override /anneal: linear

iterations: 2000
model:
  s: 1000

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0,1
