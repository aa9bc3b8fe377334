name: ewt_text
format: tagged
