"""The way in for a phone: HTTPS on the home network, since browsers lend their camera to no other kind of page."""

import ipaddress
import socket
import tempfile
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import segno
from fastapi import FastAPI

from tablecam.web.guard import Guard
from tablecam.web.server import Server
from tablecam.words.errors import BadInputError

VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "tun", "tap", "utun",
           "wg", "tailscale", "zt", "ppp", "ipsec", "cscotun", "nordlynx", "hamachi")  # fmt: skip
"""How the names begin of interfaces that lead to containers, virtual machines and VPNs, and to no phone."""
WIRELESS = ("wl", "wi-fi", "wifi", "en0")
"""The same for Wi-Fi. On Windows a VPN can pass for a cable, as "Ethernet 2", but never for this."""


@dataclass(frozen=True)
class _Served:
    address: str
    url: str


class PhoneLink:
    """Nothing listens beyond loopback until `open`, or until `reopen` finds that a device is paired."""

    def __init__(self, guard: Guard, address: str | None = None, port: int | None = None) -> None:
        self._served: _Served | None = None
        self._changing = threading.Lock()
        self._guard = guard
        self._address = address
        self._port = port
        self._running = ExitStack()

    def open(self, app: FastAPI) -> str:
        """Where the app is on the home network. That follows the computer to another, such as a phone's hotspot."""
        with self._changing:
            address = self._address or home_address()
            if self._served is None or self._served.address != address:
                with tempfile.TemporaryDirectory() as folder:
                    certificate = Path(folder) / "phone.pem"
                    certificate.write_text(pem := self._certificate(address), encoding="ascii")
                    server = Server(app, self._port, address, certificate)
                self._guard.pairing.keep_certificate(address, pem, given=bool(self._address))
                self._guard.hosts.add(address)
                self._running.close()
                self._running.enter_context(server)
                self._served = _Served(address, server.url)
            return self._served.url

    def reopen(self, app: FastAPI) -> None:
        """Be where the devices of an earlier run look for the app. With no network, they have to wait."""
        if not self._guard.pairing.on_network:
            return
        kept = self._guard.pairing.address
        if not self._address and any(each.address == kept for all_ in psutil.net_if_addrs().values() for each in all_):
            self._address = kept
        with suppress(BadInputError):
            self.open(app)

    def close(self) -> None:
        with self._changing:
            self._running.close()
            self._served = None

    def _certificate(self, address: str) -> str:
        from tablecam.web.self_signed import certificate_for  # only now: its library takes 12 MB

        return certificate_for(address, self._guard.pairing.certificate(address))


def invitation(url: str) -> dict[str, str]:
    return {"url": url, "code": segno.make(url).svg_data_uri(light="white", omitsize=True)}


def home_address() -> str:
    """This computer's address on the network that a phone most likely shares."""
    stats, interfaces = psutil.net_if_stats(), psutil.net_if_addrs()
    # Whatever its name, a tunnel has no hardware address.
    real = {
        name for name, addresses in interfaces.items() if any(address.family == psutil.AF_LINK for address in addresses)
    }
    found = [
        (
            name.lower().startswith(VIRTUAL) or "vpn" in name.lower(),
            name not in real,
            not name.lower().startswith(WIRELESS),
            not ip.is_private,
            not str(ip).startswith("192.168."),
            str(ip),
        )
        for name, addresses in interfaces.items()
        for address in addresses
        if address.family == socket.AF_INET and name in stats and stats[name].isup
        if not (ip := ipaddress.IPv4Address(address.address)).is_loopback and not ip.is_link_local
    ]
    if not found:
        raise BadInputError("This computer is on no network. Join the same Wi-Fi as the phone, or the phone's hotspot.")
    return min(found)[-1]
