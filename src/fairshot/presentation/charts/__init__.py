"""Tables to Vega-Lite charts and mplsoccer pictures, in one theme."""
