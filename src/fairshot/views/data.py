def import_summary(r): return str(r)
