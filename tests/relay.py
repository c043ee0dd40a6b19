"""relay.py MODE SOCKET COMMAND...: runs a command beside a loopback port that leads to a server.

The server is at the Unix socket, and {port} in the command is the port. The status is the
command's. The modes that watch the statements need a connection without TLS.

    plain          passes everything on
    no-tls         is a MySQL server that offers no TLS
    lose-update    drops the connection at the first UPDATE
    lose-commit    drops it at the COMMIT that follows, which the server never gets
    lose-answer    drops it once the server has answered that COMMIT
    signal-commit  sends the command SIGTERM once the server has answered, and then the answer
"""

import contextlib
import re
import select
import socket
import subprocess
import sys
import threading

UPDATE = re.compile(rb"UPDATE\s[^;]*?\sSET\s")
COMMIT = re.compile(rb"(?<!ON )COMMIT(?!TED)")
CLIENT_SSL = 0x08  # in the second byte of a greeting's capabilities

mode, path, *command = sys.argv[1:]


def without_tls(greeting):
    at = greeting.index(0, 5) + 15
    return greeting[:at] + bytes([greeting[at] & ~CLIENT_SSL]) + greeting[at + 1 :]


def relay(client):
    updated = committing = False
    with client, socket.socket(socket.AF_UNIX) as server, contextlib.suppress(OSError):
        server.connect(path)
        if mode == "no-tls":
            client.sendall(without_tls(server.recv(1 << 16)))
        while True:
            sender = select.select([client, server], [], [])[0][0]
            data = sender.recv(1 << 20)
            if not data:
                return
            if sender is client:
                updated = updated or UPDATE.search(data)
                committing = updated and COMMIT.search(data)
                if (mode == "lose-update" and updated) or (mode == "lose-commit" and committing):
                    return
                server.sendall(data)
                continue
            if committing and mode == "lose-answer":
                return
            if committing and mode == "signal-commit":
                child.terminate()
            client.sendall(data)


def accept():
    while True:
        client, _ = listener.accept()
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        threading.Thread(target=relay, args=[client], daemon=True).start()


listener = socket.create_server(("127.0.0.1", 0))
port = str(listener.getsockname()[1])
child = subprocess.Popen([word.replace("{port}", port) for word in command])
threading.Thread(target=accept, daemon=True).start()
status = child.wait()
sys.exit(status if status >= 0 else 128 - status)
