from hypothesis import HealthCheck, settings

# Seeded and quick by default. To search harder: pytest --hypothesis-profile=deep
_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=150, derandomize=True, **_COMMON)
settings.register_profile("deep", max_examples=5000, derandomize=False, **_COMMON)
settings.load_profile("quick")
