"""Prints lkd's back end and process id, through an RPC client that knows nothing of lkd."""

import os

from pynvim.msgpack_rpc import socket_session

# The session opens with a notification of its own, whose name is bin.
session = socket_session(os.environ["LK_SOCKET"])
status = session.request("status")
print(status["backend"], status["pid"])
session.close()
