# @package _global_
# Schedules that rise to tau 1, or past it. Starting and ending at 1 is the constant.
defaults:
  - override /data: cbt
  - override /base: unigram

iterations: 300
model:
  s: 1000

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      anneal: linear,geometric
      anneal.start: 0.1,1
      anneal.end: 1,2,5
