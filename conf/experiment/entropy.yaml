# @package _global_
# The baseline as a preset, so that one sweep can hold it and the others.
defaults:
  - override /model: entropy
