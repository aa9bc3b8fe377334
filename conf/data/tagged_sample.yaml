name: tagged_sample
format: tagged
