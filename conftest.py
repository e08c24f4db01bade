import os

from hypothesis import HealthCheck, settings

settings.register_profile(
    "repeatable", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("repeatable")

# No test may download a data set.
os.environ["REGRETLAB_OFFLINE"] = "1"
