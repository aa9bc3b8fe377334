name: ewt
format: tagged
