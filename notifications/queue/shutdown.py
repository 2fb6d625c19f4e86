"""The flag that tells every drain of a process to stop."""

import threading

# Set when the process is asked to stop. Drains then finish what is in flight, and start nothing.
stopping = threading.Event()
