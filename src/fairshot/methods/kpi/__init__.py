"""KPIs in context: counts, the exposures that they arise from, normalisations, and whether those help."""
