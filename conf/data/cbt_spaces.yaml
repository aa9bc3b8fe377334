name: cbt_spaces
format: text
spaces: symbol
