# @package _global_
# The unigram experiment of Goldwater, Griffiths and Johnson (2009), with gamma fixed.
defaults:
  - override /data: brent
  - override /anneal: steps

iterations: 20000
model:
  gamma: 0.3
  s: 20

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: 0,1
