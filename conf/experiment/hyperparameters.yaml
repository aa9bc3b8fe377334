# @package _global_
# Which of gamma, beta and s matter? init.p keeps gamma's effect on the start apart.
defaults:
  - override /data: cbt

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      model.gamma: 0.01,0.2,0.5
      init.p: 0.01,0.2,0.5
      model.beta: 0.1,0.5
      model.s: 1,1000,100000
