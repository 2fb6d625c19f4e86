"""On the path of every process that an example starts: nothing may leave loopback."""

import os
import socket

LOOPBACK = (None, "127.0.0.1", "::1", "localhost")
look_up, connect = socket.getaddrinfo, socket.socket.connect


def check(host):
    if host not in LOOPBACK:
        with open(os.environ["STRAY_HOSTS"], "a") as strays:
            print(host, file=strays)
        raise OSError(f"{host} is not on loopback.")


def checked_look_up(host, *arguments, **options):
    check(host)
    return look_up(host, *arguments, **options)


def checked_connect(self, address):
    if isinstance(address, tuple):
        check(address[0])
    return connect(self, address)


socket.getaddrinfo, socket.socket.connect = checked_look_up, checked_connect
# Mail libraries would ask DNS for this machine's name.
socket.getfqdn = lambda name="": name or "localhost"
