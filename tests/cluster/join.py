"""`python join.py ADDRESS NAME` adds a node on 127.0.0.1, as Ray's own `cluster_utils` does.

`ray start --address` would first look up the route to a public DNS server, to learn its address.
"""

import signal
import sys

from ray._private.node import Node
from ray._private.parameter import RayParams

settings = RayParams(
    gcs_address=sys.argv[1],
    node_name=sys.argv[2],
    node_ip_address="127.0.0.1",
    num_cpus=1,
    object_store_memory=100_000_000,
    dashboard_agent_listen_port=0,
)
node = Node(settings, head=False)
print("Ray runtime started")
signal.pause()
