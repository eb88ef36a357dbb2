"""Programs that `project.yml` runs."""
