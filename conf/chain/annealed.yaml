# @package _global_
# One of the chains of experiment=mixing.
defaults:
  - override /anneal: linear

iterations: 4000
