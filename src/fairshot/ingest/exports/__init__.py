"""The files that analysts get from sites, scrapers, platforms and coding tools."""
