# @package _global_
# Four chains for one posterior, each with about five seconds of sampling.
defaults:
  - /chain: types
  - override /data: brent
  - override /base: unigram
  - _self_

model:
  gamma: 0.3
  s: 20

objective: log_joint

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      chain: pointwise,annealed,blocked,types
      seed: 0,1,2
