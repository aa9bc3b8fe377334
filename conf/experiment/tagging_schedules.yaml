# @package _global_
# The last sample under each schedule, by chain length.
defaults:
  - override /model: hmm
  - override /data: ewt

report: false

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      anneal: increment,linear,geometric,steps
      iterations: 2,5,10,50,100,500,1000
