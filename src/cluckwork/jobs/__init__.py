"""Running the jobs and schedules that `core/jobs.py` declares, and the automatic backups."""
