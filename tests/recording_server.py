"""Stands in for SQL Server on loopback, and records the batches that sqlcmd sends.

recording_server.py ANSWERS COMMAND...

Runs the command with DL_PORT set. Batches are saved as batch-N.sql. ANSWERS is JSON that maps a
piece of SQL to the message that a batch with it fails with.
"""

import itertools
import json
import os
import socketserver
import struct
import subprocess
import sys
import threading
from pathlib import Path

ANSWERS = json.loads(sys.argv[1])
NUMBERS = itertools.count(1)
PRELOGIN, LOGIN, BATCH, REPLY, ATTENTION = 0x12, 0x10, 1, 4, 6
DONE_ATTENTION = 0x20


def done(status=0):
    return struct.pack("<BHHQ", 0xFD, status, 0, 0)


def error(message):
    body = struct.pack("<IBBH", 50000, 1, 16, len(message)) + message.encode("utf-16le")
    body += bytes(2) + struct.pack("<I", 1)
    return struct.pack("<BH", 0xAA, len(body)) + body + done(2)


def answer(batch):
    Path(f"batch-{next(NUMBERS):03}.sql").write_text(batch, encoding="utf-8")
    for piece, given in ANSWERS.items():
        if piece in batch:
            return error(given)
    return done()


class Session(socketserver.StreamRequestHandler):
    def handle(self):
        message = b""
        while header := self.rfile.read(8):
            kind, status, size = struct.unpack(">BBH", header[:4])
            message += self.rfile.read(size - 8)
            if not status & 1:
                continue
            if kind == PRELOGIN:
                reply = bytes.fromhex("00000B00060100110001FF10000000000002")
            elif kind == LOGIN:
                reply = bytes.fromhex("AD0C000174000004016D0010000000") + done()
            elif kind == ATTENTION:  # the driver may cancel a batch that has just been answered
                reply = done(DONE_ATTENTION)
            else:
                assert kind == BATCH, kind
                reply = answer(message[int.from_bytes(message[:4], "little") :].decode("utf-16le"))
            self.wfile.write(struct.pack(">BBHI", REPLY, 1, len(reply) + 8, 0) + reply)
            message = b""


with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Session) as server:
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    port = str(server.server_address[1])
    exit_status = subprocess.call(sys.argv[2:], env={**os.environ, "DL_PORT": port})
    server.shutdown()
sys.exit(exit_status)
