name: sample
format: text
spaces: gold
