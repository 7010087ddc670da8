"""A provider's public ports: its status by gRPC, and its version.

A provider signs its own certificate and publishes it on the chain. So, as for Akash's own clients,
its valid certificates there are the only ones that are trusted, whatever name they bear.
"""

import base64
import ipaddress
import json
import socket
import ssl
import time
from contextlib import suppress

import h2.exceptions
import httpx

from akash_sim.live import SourceError, http
from akash_sim.live.background import too_slow
from akash_sim.records import frozen
from akash_sim.source.grpc_status import PREFIX_LENGTH, status_as_json
from akash_sim.source.text import UnreadableError

GRPC_PORT = 8444

_GET_STATUS = "/akash.provider.v1.ProviderRPC/GetStatus"
_GRPC_HEADERS = {"content-type": "application/grpc", "te": "trailers"}
_LARGEST_ANSWER = 16 * 2**20
_TO_SKIP_THE_CHECK = "`--insecure` accepts any certificate"


class PrivateAddressError(SourceError):
    def __init__(self) -> None:
        super().__init__("its address is not a public one", "`--allow-private` asks it anyway")


def certificates_url(chain: str, owner: str) -> str:
    return f"{chain}/akash/cert/v1/certificates/list?filter.owner={owner}&filter.state=valid"


def _trusting(listing: str | None) -> ssl.SSLContext:
    """Return a context that trusts the chain's list of certificates, or with None any at all."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    if listing is None:
        context.verify_mode = ssl.CERT_NONE
        return context

    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # such a certificate is no authority
    with suppress(AttributeError, KeyError, TypeError):
        for entry in json.loads(listing)["certificates"]:
            with suppress(ValueError, ssl.SSLError):
                if entry["certificate"]["state"] == "valid":
                    context.load_verify_locations(
                        cadata=base64.b64decode(entry["certificate"]["cert"]).decode()
                    )
    if not context.cert_store_stats()["x509"]:
        raise SourceError("it has no valid certificate on the chain", _TO_SKIP_THE_CHECK)
    return context


def address_of(host: str, *, allow_private: bool) -> str:
    """Resolve a host name that a stranger wrote. Raises `SourceError` unless it is public."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise SourceError("its host name does not resolve") from None
    addresses = [ipaddress.ip_address(entry[4][0]) for entry in found]
    is_public = all(address.is_global and not address.is_multicast for address in addresses)
    if not is_public and not allow_private:
        raise PrivateAddressError
    return str(min(addresses, key=lambda address: address.version))


def is_private(url: str) -> bool:
    """Tell whether a URL's host resolves, and to an address that is not public."""
    try:
        address_of(http.checked_url(url).host, allow_private=False)
    except SourceError as error:
        return isinstance(error, PrivateAddressError)
    return False


@frozen
class Gateway:
    """One provider. Requests go to the address that was checked, and follow no redirect."""

    uri: httpx.URL
    address: str
    # Each request makes its own context of these, as httpx writes its protocols into that.
    certificates: str | None
    deadline: float

    def status(self) -> str:
        """Return the gRPC status as JSON. Raises `SourceError`."""
        with http.new_client(_trusting(self.certificates), http1=False, http2=True) as client:
            url = self.uri.copy_with(port=GRPC_PORT, path=_GET_STATUS)
            body = self._send(client, "POST", url, _GRPC_HEADERS, bytes(PREFIX_LENGTH))
        if body[:1] != b"\0":
            raise SourceError("it answered with an error, and no status")
        try:
            return status_as_json("its answer", body)
        except UnreadableError as error:
            raise SourceError(error.message) from None

    def version(self) -> str:
        """Return the version page, which may also have a certificate from a public authority."""
        try:
            return self._version(_trusting(self.certificates))
        except SourceError as error:
            if error.remedy != _TO_SKIP_THE_CHECK:
                raise
            return self._version(True)

    def _version(self, verify: bool | ssl.SSLContext) -> str:
        with http.new_client(verify) as client:
            body = self._send(client, "GET", self.uri.copy_with(path="/version"), {}, None)
        return body.decode(errors="replace")

    def _send(
        self,
        client: httpx.Client,
        method: str,
        url: httpx.URL,
        headers: dict[str, str],
        content: bytes | None,
    ) -> bytes:
        body = bytearray()
        try:
            with client.stream(
                method,
                url.copy_with(host=self.address),
                headers={**headers, "host": url.netloc.decode()},
                content=content,
                timeout=max(0.01, self.deadline - time.monotonic()),
                extensions={"sni_hostname": url.host},
            ) as response:
                for chunk in response.iter_raw():
                    body += chunk
                    if len(body) > _LARGEST_ANSWER or time.monotonic() > self.deadline:
                        raise SourceError("its answer does not come to an end")
        except httpx.TimeoutException:
            raise too_slow() from None
        except (httpx.HTTPError, httpx.InvalidURL, h2.exceptions.H2Error, UnicodeError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                cause = (
                    "its certificate is not one that it has published on the chain, or has expired"
                )
                raise SourceError(cause, _TO_SKIP_THE_CHECK) from None
            raise SourceError(http.failure(error).cause) from None
        if not response.is_success:
            raise SourceError(f"it answered HTTP {response.status_code}")
        return bytes(body)
