"""named_instance.py ADDRESS COMMAND...: runs a command beside a mock host with two SQL Servers.

It prints which of them the command tried to reach: "default", or "SALES". Both hang up at once.
"""

import select
import socket
import subprocess
import sys

address, *command = sys.argv[1:]
named = socket.create_server((address, 0))
instances = {socket.create_server((address, 1433)): "default", named: "SALES"}
browser = socket.socket(type=socket.SOCK_DGRAM)
browser.bind((address, 1434))
listing = (
    b"ServerName;MOCK;InstanceName;SALES;IsClustered;No;Version;16.0.1000.6;tcp;%d;;"
    % (named.getsockname()[1])
)

reached = set()
child = subprocess.Popen(command, stdout=sys.stderr)
while child.poll() is None:
    for ready in select.select([browser, *instances], [], [], 0.05)[0]:
        if ready is browser:
            sender = browser.recvfrom(512)[1]
            browser.sendto(b"\x05" + len(listing).to_bytes(2, "little") + listing, sender)
        else:
            ready.accept()[0].close()
            reached.add(instances[ready])
print(*sorted(reached))
