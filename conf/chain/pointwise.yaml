# @package _global_
# One of the chains of experiment=mixing.
iterations: 4000
