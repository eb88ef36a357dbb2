"""The overall score, located issues, named indices and the essay rater."""
