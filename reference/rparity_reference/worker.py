"""The child process that holds R. This is the only module that imports rpy2."""

from pathlib import Path

from rparity_reference.connection import Connection


def serve(connection: Connection) -> None:
    """Hand each request to bridge.R, and its answer back. Both are in R's own serialization."""
    from rpy2 import rinterface
    from rpy2.rinterface_lib import embedded

    embedded.set_initoptions(("rparity", "--vanilla", "--quiet", "--no-echo"))
    rinterface.initr(interactive=False, _want_setcallbacks=False)
    base = rinterface.baseenv
    home = base["new.env"](parent=base)
    for script in sorted(Path(__file__).with_name("R").glob("*.R")):
        base["sys.source"](str(script), envir=home)
    respond = home["respond"]
    while True:
        answer = respond(rinterface.ByteSexpVector.from_memoryview(memoryview(connection.recv())))
        connection.send(bytes(answer.memoryview()))
