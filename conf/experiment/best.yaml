# @package _global_
# The most accurate segmenter, the same for every corpus. `Segmenter.best()` is its twin.
defaults:
  - override /model: bigram
  - override /base: learned
  - override /init: em
  - override /sampler: search
  - override /decode: mbr

iterations: 30
