'0000': {theme: First, tier: Low}
'0001': {theme: Second}
