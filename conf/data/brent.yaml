name: brent
format: text
spaces: gold
