"""The cues. Each family has `fill(sites, out)`, which writes a row of `out` for each site.

Site i lies between units i and i + 1. Every count leaves out the site that is being judged.
"""
