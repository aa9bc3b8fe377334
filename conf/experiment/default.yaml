# @package _global_
# No preset, under a name that a sweep can list.
{}
