# @package _global_
# The most accurate segmenter, the same for every language. `Segmenter.universal()` is its twin.
defaults:
  - override /model: cues
  - override /decode: mbr

iterations: 4

sampler:
  max_length: 20
