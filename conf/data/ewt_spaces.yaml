name: ewt_spaces
format: tagged
spaces: symbol
