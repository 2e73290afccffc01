"""Files to canonical tables. `formats` lists the readers; `assemble` joins what they read into a dataset."""
