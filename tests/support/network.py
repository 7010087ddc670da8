"""An invented market on loopback: Console, the chain, and a real gRPC server for each provider."""

import base64
import json
import os
import socket
import ssl
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import grpc
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from google.protobuf import json_format

from akash_sim import Remote
from akash_sim.source.grpc_status import _status_class
from invented import NOW
from server import serving

MARKET = "/akash/market/v1beta5"
LATEST_BLOCK = "/cosmos/base/tendermint/v1beta1/blocks/latest"

_NUMBERS = count()


def own_address():
    """Return a loopback address that no other test has, as a provider's ports are fixed."""
    number = next(_NUMBERS)
    return f"127.{1 + os.getpid() % 250}.{number // 250 % 250}.{1 + number % 250}"


def self_signed(owner, days=30):
    """Return a key and a certificate as a provider makes them: in its own name, and no CA."""
    key, name = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, owner)]),
    )
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(
            name,
            name,
            key.public_key(),
            x509.random_serial_number(),
            now - timedelta(days=9),
            now + timedelta(days=days),
        )
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    ), certificate.public_bytes(pem)


def certificates(*published, state="valid"):
    entries = [
        {"certificate": {"state": state, "cert": base64.b64encode(pem).decode()}}
        for pem in published
    ]
    return json.dumps({"certificates": entries, "pagination": {}})


def certificates_path(owner):
    return f"/akash/cert/v1/certificates/list?filter.owner={owner}&filter.state=valid"


def encoded(status):
    return json_format.ParseDict(status, _status_class()()).SerializeToString()


@contextmanager
def provider_at(address, keys, status, delay=0, version="v0.16.2"):
    """Serve a status: bytes, or a function of the call's context. Yield each call's headers."""
    calls = []

    def get_status(request, context):
        calls.append(dict(context.invocation_metadata()))
        time.sleep(delay)
        return status(context) if callable(status) else status

    def get_version(handler):
        time.sleep(delay)
        handler.reply(200, json.dumps({"akash": {"version": version}, "kube": {}}))

    methods = {"GetStatus": grpc.unary_unary_rpc_method_handler(get_status)}
    handlers = [grpc.method_handlers_generic_handler("akash.provider.v1.ProviderRPC", methods)]
    server = grpc.server(ThreadPoolExecutor(2), handlers)
    server.add_secure_port(f"{address}:8444", grpc.ssl_server_credentials([keys]))
    server.start()

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.TemporaryDirectory() as folder:
        (both := Path(folder, "both.pem")).write_bytes(b"".join(keys))
        context.load_cert_chain(both)
    try:
        with serving({"/version": get_version}, at=(address, 8443), context=context):
            yield calls
    finally:
        server.stop(0).wait()


def answers_of(market):
    """Return what Console and the chain answer, by path. One server plays both."""

    def filters(id, prefix):
        return "&".join(f"{prefix}.{key}={id[key]}" for key in ("owner", "dseq", "gseq", "oseq"))

    newest = {"leases": market.leases[::-1][:120], "pagination": {"next_key": "AA=="}}
    answers = {
        "/v1/providers": [seller.record() for seller in market.sellers],
        "/v1/gpu-prices?debug=true": {"availability": {}, "models": []},
        f"{MARKET}/leases/list?pagination.reverse=true&pagination.limit=120": newest,
        LATEST_BLOCK: {"block": {"header": {"height": str(NOW)}}},
    }
    by_order = defaultdict(list)
    for pair in market.bids:
        by_order[filters(pair["bid"]["id"], "filters")].append(pair)
    for query, bids in by_order.items():
        answers[f"{MARKET}/bids/list?{query}"] = {"bids": bids, "pagination": {}}
    for order in market.orders:
        answers[f"{MARKET}/orders/info?{filters(order['id'], 'id')}"] = {"order": order}
    for seller in market.sellers:
        answers[f"/v1/providers/{seller.owner}"] = seller.record()
        answers[f"{MARKET}/bids/list?filters.provider={seller.owner}&filters.state=active"] = {
            "bids": []
        }
    return {path: json.dumps(answer) for path, answer in answers.items()}


@contextmanager
def network(market, silent=(), delay=0):
    """Serve a market. The providers named in `silent` take a connection, and never say a word."""
    with ExitStack() as running:
        published, calls = {}, {}
        for seller in market.sellers:
            seller.host, keys = own_address(), self_signed(seller.owner)
            published[certificates_path(seller.owner)] = certificates(keys[1])
            if seller.name in silent:
                for port in (8443, 8444):
                    running.enter_context(socket.create_server((seller.host, port)))
            else:
                provider = provider_at(seller.host, keys, encoded(seller.status()), delay)
                calls[seller.name] = running.enter_context(provider)
        server = running.enter_context(serving(answers_of(market) | published))
        server.calls = calls
        server.flags = [
            "--live",
            "--console-url",
            server.url,
            "--chain-url",
            server.url,
            "--allow-private",
        ]
        server.remote = Remote(
            live=True, console_url=server.url, chain_url=server.url, allow_private=True
        )
        yield server
