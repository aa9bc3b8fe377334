# @package _global_
# The last sample against minimum Bayes risk, by chain length and tau.
defaults:
  - override /model: hmm
  - override /data: ewt

report: false

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      decode: last,mbr
      anneal.tau: 0.5,1,2,5
      iterations: 2,5,10,50,100,500,1000
