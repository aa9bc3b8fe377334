# @package _global_
# One of the chains of experiment=mixing.
defaults:
  - override /sampler: types

iterations: 1000
