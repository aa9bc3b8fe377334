_target_: segmenter.EMInit
exponent: null  # searched for unless set
passes: 8
iterations: 6
refinements: 3
jobs: 4
