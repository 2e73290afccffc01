"""Tables to Plotly and mplsoccer figures, in one theme."""
