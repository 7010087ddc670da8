"""A real Kubernetes API server on loopback, with no kubelet and no controllers."""

import json
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import trustme

PROGRAMS = ("kube-apiserver", "kubectl", "etcd", "etcdctl")


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


class Cluster:
    def __init__(self, folder):
        self.folder, self.config = folder, folder / "kubeconfig"
        self.port, etcd_port, peer_port = free_ports(3)
        self.etcd, self.peer = (f"http://127.0.0.1:{port}" for port in (etcd_port, peer_port))

    def kubectl(self, *arguments, given=None):
        command = [
            "kubectl",
            f"--kubeconfig={self.config}",
            "--context=admin",
            *map(str, arguments),
        ]
        command.insert(1, f"--cache-dir={self.folder / 'cache'}")
        return subprocess.run(
            command, input=given, capture_output=True, text=True, check=True
        ).stdout

    def create(self, *objects):
        self.kubectl("create", "-f", "-", given="\n".join(map(json.dumps, objects)))

    def store(self, key, content):
        """Straight into etcd: the API takes no endpoint on loopback, and the tests need one."""
        command = ["etcdctl", f"--endpoints={self.etcd}", "put", key, json.dumps(content)]
        subprocess.run(command, capture_output=True, check=True)

    def write_credentials(self):
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.folder / "ca.pem")
        authority.private_key_pem.write_to_path(self.folder / "accounts.pem")
        certificate = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        certificate.write_to_path(self.folder / "server.pem")

        groups = {"admin": "system:masters"} | dict.fromkeys(
            ("reader", "restricted", "nobody"), "others"
        )
        tokens = "".join(f"{user},{user},{user},{group}\n" for user, group in groups.items())
        (self.folder / "tokens.csv").write_text(tokens)
        server = {"server": f"https://127.0.0.1:{self.port}", "certificate-authority": "ca.pem"}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "reader",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": user, "user": {"token": user}} for user in groups],
            "contexts": [{"name": u, "context": {"cluster": "test", "user": u}} for u in groups],
        }
        self.config.write_text(json.dumps(config))

    def commands(self):
        etcd = {
            "data-dir": "etcd",
            "listen-client-urls": self.etcd,
            "advertise-client-urls": self.etcd,
            "listen-peer-urls": self.peer,
        }
        server = {
            "etcd-servers": self.etcd,
            "storage-media-type": "application/json",
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "endpoint-reconciler-type": "none",
            "secure-port": self.port,
            "tls-cert-file": "server.pem",
            "tls-private-key-file": "server.pem",
            "token-auth-file": "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-key-file": "accounts.pem",
            "service-account-signing-key-file": "accounts.pem",
            "service-account-issuer": "https://127.0.0.1",
            "service-cluster-ip-range": "10.0.0.0/24",
            "disable-admission-plugins": "ServiceAccount,TaintNodesByCondition",
        }
        for program, flags in (("etcd", etcd), ("kube-apiserver", server)):
            yield [program, *(f"--{name}={value}" for name, value in flags.items())]

    def wait_for(self, *arguments):
        """Until that command of kubectl succeeds."""
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline:
            try:
                return self.kubectl(*arguments)
            except subprocess.CalledProcessError:
                time.sleep(0.3)
        raise TimeoutError((self.folder / "log").read_text()[-3000:])


@contextmanager
def running(folder):
    cluster = Cluster(folder)
    cluster.write_credentials()
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        for command in cluster.commands():
            process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
        cluster.wait_for("get", "--raw", "/readyz")
        cluster.wait_for("get", "namespace", "default")
        yield cluster
