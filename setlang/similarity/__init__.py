"""How alike two texts are: the paper's measures, the default, and the baselines, a file each."""
