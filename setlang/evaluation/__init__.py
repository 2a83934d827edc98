"""The paper's two evaluations: concept-set retrieval and sentence similarity."""
