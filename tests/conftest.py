import re
import socket
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

# Seeded and quick by default. To search harder: pytest --hypothesis-profile=deep
_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=150, derandomize=True, **_COMMON)
settings.register_profile("deep", max_examples=5000, derandomize=False, **_COMMON)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    """Keep each test's live answers from the user's cache, and from every other test."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / f"cache-{uuid4()}"))


@pytest.fixture(autouse=True)
def _loopback_only(monkeypatch):
    """Fail a test that looks up any host but this machine."""
    resolve, strangers = socket.getaddrinfo, []

    def guarded(host, *others, **named):
        if host not in (None, "localhost") and not re.fullmatch(r"[\d.]+|.*:.*", str(host)):
            strangers.append(host)
            raise socket.gaierror
        return resolve(host, *others, **named)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    yield
    assert not strangers
