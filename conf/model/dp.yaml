_target_: segmenter.DirichletProcess
gamma: 0.2
beta: 0.5
s: 1.0
resample: false  # true samples all three, from these values on
