problem_format_version: 2025-09
name: Third
limits:
  time_limit: 1
