"""Run by `unshare --net`: listens on loopback, hands the listeners out, and becomes the command.

Usage: loopback_only.py CHANNEL_FD PORT,PORT COMMAND...
"""

import fcntl
import os
import socket
import struct
import sys

SIOCSIFFLAGS, IFF_UP = 0x8914, 1

channel, ports, *command = sys.argv[1:]
assert [name for _, name in socket.if_nameindex() if name != "lo"] == [], "Not isolated."
with socket.socket(fileno=int(channel)) as outside, socket.socket() as any_socket:
    fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    listeners = [socket.create_server(("127.0.0.1", int(port))) for port in ports.split(",")]
    socket.send_fds(outside, [b"."], [each.fileno() for each in listeners])
os.execv(command[0], command)
