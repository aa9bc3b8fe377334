# @package _global_
# One of the chains of experiment=mixing.
defaults:
  - override /sampler: blocked

iterations: 300
