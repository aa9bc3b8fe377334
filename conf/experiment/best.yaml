# @package _global_
# The most accurate segmenter that has seen no other text. `Segmenter.best()` is its twin.
defaults:
  - override /model: bigram
  - override /base: learned
  - override /init: em
  - override /sampler: search
  - override /decode: mbr

iterations: 30
